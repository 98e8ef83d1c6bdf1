accepted:
- accepted: true
  dataPlane: dp
  key: d9c87d52d8ca665a5e11c438b3018f69
  name: UpgradeDataPlane
  service: dpmgr
  time: "2027-03-01T00:00:00Z"
  version: "1.34"
- accepted: true
  dataPlane: dp
  key: c042f55ffbd53206fd9c058d6050b4df
  name: UpgradeComponents
  request:
    componentIds: null
    componentType: PD
    nodeVersion: "1.34"
    requestId: 1c7825e5b1ff4a7eaf8063ec
    resourcePoolIds: null
  service: csng
  time: "2027-03-01T00:04:00Z"
  version: "1.34"
- accepted: true
  dataPlane: dp
  key: 5b8ff87e29fb39163c4d67d78ad4eeaa
  name: UpgradeComponents
  request:
    componentIds: null
    componentType: TIKV
    nodeVersion: "1.34"
    requestId: bc62c45393ec8afb46775b59
    resourcePoolIds: null
  service: csng
  time: "2027-03-01T00:06:00Z"
  version: "1.34"
- accepted: true
  dataPlane: dp
  key: 75e8c897e6360850bf635e6b6ad56a33
  name: WithdrawComponents
  request:
    componentIds: null
    componentType: ""
    nodeVersion: ""
    requestId: bc62c45393ec8afb46775b59
    resourcePoolIds: null
  service: csng
  time: "2027-03-01T00:06:20Z"
  version: ""
- accepted: true
  dataPlane: dp
  key: 23f08753b44c48a280ff4a86b0d3fa6a
  name: UpgradeComponents
  request:
    componentIds: null
    componentType: TIKV
    direction: back
    nodeVersion: "1.33"
    requestId: ab843878cc0c2b412e1b0c2f
    resourcePoolIds: null
  service: csng
  time: "2027-03-01T00:06:20Z"
  version: "1.33"
capturedAt: "2027-03-01T00:06:40Z"
