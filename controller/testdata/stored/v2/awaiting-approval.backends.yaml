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
capturedAt: "2027-03-01T00:06:00Z"
