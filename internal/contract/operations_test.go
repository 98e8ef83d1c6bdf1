package contract_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/utils/clock"

	"github.com/kuo/kuo/internal/simulator"
	"github.com/kuo/kuo/test/simtest"
)

func TestABadReportIsRefusedByTheNameOfItsField(t *testing.T) {
	sim := simtest.New(t, clock.RealClock{}, simulator.Options{RequestsExpire: true})
	sim.Add("dp", simulator.NewDataPlane("1.33"))
	const running = `{"name": "a/b", "uid": "1", "state": "running", "version": "1.34"`
	of := func(operations string) string { return `{"validSeconds": 10, "operations": [` + operations + `]}` }
	for body, says := range map[string]string{
		`{"operations": []}`:   "validSeconds",
		`{"validSeconds": 10}`: "operations is missing",
		of(`{"name": "b"}`):    "operations[0].name",
		of(`{"name": "a/b"}`):  "operations[0].uid",
		of(`{"name": "a/b", "uid": "1", "state": "paused"}`):                              "operations[0].state",
		of(`{"name": "a/b", "uid": "1", "state": "running"}`):                             "operations[0].version",
		of(`{"name": "a/b", "uid": "1", "state": "stopped", "request": {"upgrade": {}}}`): "only a running operation",
		of(running + `}, ` + running + `}`):                                               "operations[1].state",
		of(running + `, "request": {}}`):                                                  "exactly one",
		of(running + `, "replace": {"selector": "a in"}}`):                                "operations[0].replace: selector",
		of(running + `, "request": {"addNodes": {}}}`):                                    "replace is missing",
		of(running + `, "request": {"delete": {"chosen": true}}}`):                        "replace is missing",
		of(running + `, "request": {"move": {}}}`):                                        "request.move.componentType",
		of(running + `, "request": {"move": {"componentType": "PD", "pools": []}}}`):      "unknown field",
		of(running + `, "request": {"delete": {"versions": [""]}}}`):                      "request.delete.versions[0]",
	} {
		reply := httptest.NewRecorder()
		sim.Handler().ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodPut, "/v1/dataplanes/dp/operations", strings.NewReader(body)))
		assert.Equal(t, http.StatusBadRequest, reply.Code, body)
		assert.Contains(t, reply.Body.String(), says, body)
	}
	assert.Zero(t, sim.Tracking("dp").Reports)
}
