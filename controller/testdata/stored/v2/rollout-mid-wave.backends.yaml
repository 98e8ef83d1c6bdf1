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
    requestId: b8d55c08e0fe683a24657d8f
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
- accepted: true
  dataPlane: b
  key: 1d3995d68f16bd3cffa684b03f99643c
  name: UpgradeDataPlane
  service: dpmgr
  time: "2027-03-01T00:06:00Z"
  version: "1.34"
- accepted: true
  dataPlane: b
  key: 14078d70401844e8f4b54546a62b3bc3
  name: UpgradeComponents
  request:
    componentIds: null
    componentType: TIKV
    nodeVersion: "1.34"
    requestId: 0fe8f4014862c37427bd635e
    resourcePoolIds: null
  service: csng
  time: "2027-03-01T00:10:00Z"
  version: "1.34"
capturedAt: "2027-03-01T00:10:20Z"
