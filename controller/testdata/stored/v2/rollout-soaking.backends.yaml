accepted:
- accepted: true
  dataPlane: a
  key: b8673c1fb4146928d5a0cb56298209f9
  name: UpgradeDataPlane
  service: dpmgr
  time: "2027-03-01T00:00:00Z"
  version: "1.34"
- accepted: true
  dataPlane: a
  key: 2c6abeed61e42327bd1820045fea3d3c
  name: UpgradeComponents
  request:
    componentIds: null
    componentType: TIKV
    nodeVersion: "1.34"
    requestId: a6716bee632703b0e74a5e24
    resourcePoolIds: null
  service: csng
  time: "2027-03-01T00:04:00Z"
  version: "1.34"
- accepted: true
  dataPlane: a
  key: 2e3ac74f8cfa879a8a17438b2d6c8f48
  name: DeleteNodePool
  service: dpmgr
  time: "2027-03-01T00:06:00Z"
  version: "1.33"
capturedAt: "2027-03-01T01:06:00Z"
