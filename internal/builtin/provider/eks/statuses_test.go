package eks

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/kuo/kuo/internal/builtin/provider"
	"github.com/kuo/kuo/test/fakeeks"
)

// An outcome is how kuo ends up when something keeps one status for ever.
type outcome string

const (
	goesOn       outcome = "goes on"
	blocks       outcome = "is a blocker"
	fails        outcome = "fails at once"
	failsLater   outcome = "waits, and then fails"
	callsAtOnce  outcome = "calls a person at once"
	callsLater   outcome = "waits, and then calls a person"
	waitsForEver outcome = "waits for ever"
)

const unknownStatus = "NEW_IN_EKS"

func statuses[S ~string](documented []S) (all []string) {
	for _, status := range documented {
		all = append(all, string(status))
	}
	return append(all, unknownStatus)
}

func (w *world) stopClock() *clocktesting.FakePassiveClock {
	clock := clocktesting.NewFakePassiveClock(time.Now())
	w.provider.clock = clock
	return clock
}

func (w *world) elapse(d time.Duration) {
	clock := w.provider.clock.(*clocktesting.FakePassiveClock)
	clock.SetTime(clock.Now().Add(d))
}

func (w *world) warnings() string { return strings.Join(w.info().Warnings, "\n") }

// A look makes one pass, and returns what the operator would then be told.
type look func() (failure, forUser, waiting string)

// watch returns the outcome and kuo's words for it. EKS takes no step meanwhile.
func (w *world) watch(look look) (outcome, string) {
	failure, forUser, waiting := look()
	switch {
	case failure != "":
		return fails, failure
	case forUser != "":
		return callsAtOnce, forUser
	case waiting == "":
		return goesOn, ""
	}
	w.elapse(time.Hour)
	switch failure, forUser, _ = look(); {
	case strings.Contains(failure, waiting):
		return failsLater, waiting
	case strings.Contains(forUser, waiting):
		return callsLater, waiting
	}
	return waitsForEver, waiting
}

// writes counts the changes that EKS has accepted.
func (w *world) writes() (count int) {
	for _, call := range w.aws.Calls() {
		if call.Writes() && call.Status == 200 {
			count++
		}
	}
	return count
}

func (w *world) lookAtUpgrade() (failure, forUser, waiting string) {
	before := w.writes()
	_ = w.pass() // The report has what matters of an error.
	if w.writes() > before {
		return "", "", ""
	}
	info := w.info()
	return info.Error, strings.Join(info.WaitingForUser, "\n"), info.Message
}

func (w *world) beforeTheUpgrade() (outcome, string) {
	if blockers := w.blockers("1.33"); blockers != "" {
		assert.ErrorAs(w.t, w.accept("1.33"), new(provider.RefusedError))
		return blocks, blockers
	}
	require.NoError(w.t, w.accept("1.33"))
	return w.watch(w.lookAtUpgrade)
}

func (w *world) duringTheUpgrade() (outcome, string) { return w.watch(w.lookAtUpgrade) }

func (w *world) duringAReplacement() (outcome, string) {
	if blocker := strings.Join(w.info().Blockers, "") + w.copyOf("tikv-a").Blocker; blocker != "" {
		return blocks, blocker
	}
	return w.watch(func() (failure, forUser, waiting string) {
		before := w.writes()
		err := w.copyPools("tikv-a")
		if errors.As(err, new(provider.RefusedError)) {
			return err.Error(), "", ""
		} else if w.writes() > before {
			return "", "", ""
		}
		replacement := w.copyOf("tikv-a")
		return replacement.Failure, "", replacement.NotReady
	})
}

func (w *world) duringTheCleanup() (outcome, string) {
	return w.watch(func() (failure, forUser, waiting string) {
		before := w.writes()
		switch err := w.cleanUp("1.32"); {
		case errors.As(err, new(provider.RefusedError)): // The backend shows a refused deletion as a call for a person.
			return "", err.Error(), ""
		case err != nil:
			return "", "", err.Error()
		case w.writes() > before:
			return "", "", ""
		}
		info := w.info()
		return "", strings.Join(info.WaitingForUser, "\n"), info.Message
	})
}

// The stages below skip what comes before them, which other tests cover.

func (w *world) controlPlaneHasMoved() {
	require.NoError(w.t, w.accept("1.33"))
	w.edit(func(*fakeeks.Account) { w.cluster.Version = "1.33" })
}

func (w *world) addonsAreDone() {
	w.controlPlaneHasMoved()
	w.edit(func(*fakeeks.Account) { clear(w.cluster.Addons) })
}

func (w *world) adminsAreDone() {
	w.addonsAreDone()
	w.edit(func(*fakeeks.Account) { delete(w.cluster.Nodegroups, "admin") })
}

func (w *world) copyIsMade() {
	w.adminsAreDone()
	w.group("tikv-a-v1-33", tagged(tagFamily, "tikv-a"))
}

func setCluster(w *world, status string) {
	w.edit(func(*fakeeks.Account) { w.cluster.Status = status })
}

// setAddon installs an add-on whose version is new enough for 1.33.
func setAddon(w *world, status string) {
	w.edit(func(*fakeeks.Account) {
		w.cluster.Addons["coredns"] = &fakeeks.Addon{Name: "coredns", Version: "v1.12.1-eksbuild.2", Status: status}
	})
}

func setGroup(name string) func(*world, string) {
	return func(w *world, status string) { w.editGroup(name, func(g *fakeeks.Nodegroup) { g.Status = status }) }
}

// setUpdate gives a status to the update that kuo asks for next.
func setUpdate(w *world, status string) {
	require.NoError(w.t, w.pass())
	w.step()
	w.edit(func(*fakeeks.Account) { w.cluster.Updates[0].Status = status })
}

func TestNoStatusLeadsToAWaitWithoutAReasonOrADeadline(t *testing.T) {
	clusters, addons := statuses(types.ClusterStatus("").Values()), statuses(types.AddonStatus("").Values())
	groups, updates := statuses(types.NodegroupStatus("").Values()), statuses(types.UpdateStatus("").Values())
	type outcomes = map[outcome]string // The statuses that have each outcome.
	ofUpdates := outcomes{callsLater: "InProgress Successful NEW_IN_EKS", fails: "Failed Cancelled"}
	ofGroupsBefore := outcomes{goesOn: "ACTIVE", callsLater: "CREATING UPDATING DELETING", blocks: "CREATE_FAILED DELETE_FAILED DEGRADED NEW_IN_EKS"}
	atRest, accepted := func(*world) {}, func(w *world) { require.NoError(w.t, w.accept("1.33")) }
	for _, c := range []struct {
		name     string
		statuses []string
		stage    func(*world)
		set      func(*world, string)
		run      func(*world) (outcome, string)
		want     outcomes
	}{
		{"the cluster, before", clusters, atRest, setCluster, (*world).beforeTheUpgrade,
			outcomes{goesOn: "ACTIVE", callsLater: "UPDATING", blocks: "CREATING DELETING FAILED PENDING NEW_IN_EKS"}},
		{"the cluster, when the copies are due", clusters, (*world).adminsAreDone, setCluster, (*world).duringTheUpgrade,
			outcomes{goesOn: "ACTIVE", callsLater: "UPDATING", fails: "CREATING DELETING FAILED PENDING NEW_IN_EKS"}},
		{"the cluster, in a replacement", clusters, atRest, setCluster, (*world).duringAReplacement,
			outcomes{goesOn: "ACTIVE", failsLater: "UPDATING", blocks: "CREATING DELETING FAILED PENDING NEW_IN_EKS"}},
		{"an add-on, before", addons, atRest, setAddon, (*world).beforeTheUpgrade,
			outcomes{goesOn: "ACTIVE", callsLater: "CREATING UPDATING DELETING", blocks: "CREATE_FAILED DELETE_FAILED DEGRADED UPDATE_FAILED NEW_IN_EKS"}},
		{"an add-on, after preflight", addons, accepted, setAddon, (*world).duringTheUpgrade,
			outcomes{goesOn: "ACTIVE", callsLater: "CREATING UPDATING DELETING", fails: "CREATE_FAILED DELETE_FAILED DEGRADED UPDATE_FAILED NEW_IN_EKS"}},
		{"an add-on, in its turn", addons, (*world).addonsAreDone, setAddon, (*world).duringTheUpgrade,
			outcomes{goesOn: "ACTIVE UPDATE_FAILED", callsLater: "CREATING UPDATING DELETING DEGRADED NEW_IN_EKS", fails: "CREATE_FAILED DELETE_FAILED"}},
		{"an admin group, before", groups, atRest, setGroup("admin"), (*world).beforeTheUpgrade, ofGroupsBefore},
		{"an admin group, in its turn", groups, (*world).addonsAreDone, setGroup("admin"), (*world).duringTheUpgrade,
			outcomes{goesOn: "ACTIVE DELETING DELETE_FAILED", callsLater: "CREATING UPDATING", fails: "CREATE_FAILED DEGRADED NEW_IN_EKS"}},
		{"a worker group, before", groups, atRest, setGroup("tikv-a"), (*world).beforeTheUpgrade, ofGroupsBefore},
		{"a copy", groups, (*world).copyIsMade, setGroup("tikv-a-v1-33"), (*world).duringTheUpgrade,
			outcomes{goesOn: "ACTIVE", failsLater: "CREATING UPDATING DEGRADED NEW_IN_EKS", callsLater: "DELETING", fails: "CREATE_FAILED DELETE_FAILED"}},
		{"a copy, in a replacement", groups, func(w *world) { w.replace("tikv-a") }, setGroup("tikv-a-v1-32-r2"), (*world).duringAReplacement,
			outcomes{goesOn: "ACTIVE", failsLater: "CREATING UPDATING DELETING DEGRADED NEW_IN_EKS", fails: "CREATE_FAILED", blocks: "DELETE_FAILED"}},
		{"an old group, in the cleanup", groups, (*world).copyIsMade, setGroup("tikv-a"), (*world).duringTheCleanup,
			outcomes{goesOn: "ACTIVE CREATE_FAILED DEGRADED NEW_IN_EKS", callsLater: "CREATING UPDATING DELETING", callsAtOnce: "DELETE_FAILED"}},
		{"an update of the control plane", updates, accepted, setUpdate, (*world).duringTheUpgrade, ofUpdates},
		{"an update of an add-on", updates, (*world).controlPlaneHasMoved, setUpdate, (*world).duringTheUpgrade, ofUpdates},
		{"an update of an admin group", updates, (*world).addonsAreDone, setUpdate, (*world).duringTheUpgrade, ofUpdates},
	} {
		want := map[string]outcome{}
		for outcome, statuses := range c.want {
			for status := range strings.FieldsSeq(statuses) {
				want[status] = outcome
			}
		}
		for _, status := range c.statuses {
			t.Run(c.name+"/"+status, func(t *testing.T) {
				require.Contains(t, want, status, "EKS has a new status; decide what kuo does about it")
				w := newWorld(t)
				w.InOperation = true
				w.stopClock()
				w.edit(func(*fakeeks.Account) { delete(w.cluster.Nodegroups, "tikv-b") })
				c.stage(w)
				c.set(w, status)
				got, words := c.run(w)
				require.Equal(t, want[status], got, words)
				if got != goesOn {
					assert.Contains(t, strings.ToLower(words), strings.ToLower(status), "the reason names the status")
				}
			})
		}
	}
}

func TestAConflictThatNeverEndsCallsAPerson(t *testing.T) {
	w := newWorld(t)
	w.stopClock()
	w.refuse("UpdateClusterVersion", &fakeeks.Error{Status: 409, Code: "ResourceInUseException", Message: "Busy"})
	got, _ := w.beforeTheUpgrade()
	assert.Equal(t, callsLater, got)
}

func TestTimeInWhichNothingIsAskedForIsNoWait(t *testing.T) {
	w := newWorld(t)
	w.stopClock()
	require.NoError(t, w.accept("1.33"))
	w.info()
	w.elapse(24 * time.Hour) // The step awaits approval.
	require.NoError(t, w.pass())
	assert.Empty(t, w.info().WaitingForUser)
}

func (w *world) refuse(action string, failure *fakeeks.Error) {
	w.edit(func(a *fakeeks.Account) {
		a.Before = func(call fakeeks.Call) *fakeeks.Error {
			return map[string]*fakeeks.Error{"eks:" + action: failure}[call.Action]
		}
	})
}

func TestAnUpdateOfTheClusterThatBeginsJustBeforeACopyIsWaitedOut(t *testing.T) {
	w := newWorld(t)
	w.adminsAreDone()
	w.edit(func(a *fakeeks.Account) {
		a.Before = func(call fakeeks.Call) *fakeeks.Error {
			if call.Writes() {
				setCluster(w, "UPDATING")
			}
			return nil
		}
	})
	require.ErrorContains(t, w.pass(), "is not in ACTIVE status")
	require.NoError(t, w.refusal)
	w.edit(func(a *fakeeks.Account) { a.Before, w.cluster.Status = nil, "ACTIVE" })
	w.finish()
	assert.True(t, w.done("1.33"))
}

func TestAnAddonThatKuoFailedToUpdateDoesNotBlockTheRetryOfTwoHops(t *testing.T) {
	w := newWorld(t)
	w.controlPlaneHasMoved()
	setAddon(w, "UPDATE_FAILED")
	assert.Empty(t, w.blockers("1.33"))
	assert.Empty(t, w.blockers("1.34"))
}

func TestNoHopBeginsWhileAnAddonHasFailedToUpdate(t *testing.T) {
	r := &reading{
		running:   minor(1, 33),
		inventory: &inventory{addons: []addon{{Addon: types.Addon{AddonName: new("coredns"), Status: types.AddonStatusUpdateFailed}}}},
		contents: &provider.Contents{ // A self-managed node is behind, as if an upgrade had stopped half-way.
			Nodes:       map[string]*corev1.Node{"old": {Status: corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{KubeletVersion: "v1.32.1"}}}},
			ServingPods: []*corev1.Pod{{Spec: corev1.PodSpec{NodeName: "old"}}},
		},
	}
	require.Empty(t, r.healthBlockers(minor(1, 34)))
	assert.Contains(t, r.healthAction(minor(1, 34)).failure, "coredns")
}
