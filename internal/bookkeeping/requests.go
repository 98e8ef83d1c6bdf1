package bookkeeping

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kuo/kuo/crd"
)

// What a backend may be doing for the operation, and how to undo it.
var (
	// MoveRequest has the current step's request, if its backend can withdraw it. It is stored before that is sent.
	MoveRequest = Value[Withdrawable]{"MoveRequest", Withdrawable.encode, decodeWithdrawable}
	// WithdrawalFailing has the latest error.
	WithdrawalFailing = word[string]("WithdrawalFailing", "BackendError")
	// RequestsExpire says that the backend works only while the operator's reports keep asking.
	RequestsExpire = Flag{"RequestsExpire", "BackendTracksOperations"}
	// Interrupted counts the times that a gate has stopped such a backend's work on the current step, with no withdrawal.
	Interrupted = Value[int]{"Interrupted",
		func(n int) (string, string) { return "GateWasShut", strconv.Itoa(n) },
		func(_, message string) int { return number(message) }}
	// AddingNodes says that the current step has finished its upgrade, and has gone on to ask for nodes for the chosen ones.
	AddingNodes = Flag{"AddingNodes", "UpgradeIsDone"}
	// DeletionRequested says that the current cleanup may have asked for nodes to go, which cannot be undone.
	DeletionRequested = Flag{"DeletionRequested", "MayHaveBeenSent"}
	// MovedFrom has the versions that components were on when they were asked to move.
	MovedFrom = Value[Origin]{"MovedFrom",
		func(o Origin) (string, string) {
			return choose(o.ForwardOnly, "ForwardOnly", "CanMoveBack"), strings.Join(o.Versions, " ")
		},
		func(reason, message string) Origin { return Origin{strings.Fields(message), reason == "ForwardOnly"} }}
	// MovedBack has a hash of the moves back on its data plane that the stored components allow for.
	MovedBack = word[string]("MovedBack", "ComponentsMayHaveReturned")
)

// A Withdrawable is a request to move components.
type Withdrawable struct {
	State RequestState
	// Target tells which backend has it.
	Target, ID string
	// Withdrawals counts those of the step that have been accepted.
	Withdrawals int
}

// RequestState is how far a Withdrawable has come.
type RequestState string

// The states.
const (
	RequestSent        RequestState = "Sent"
	RequestWithdrawing RequestState = "Withdrawing"
	RequestWithdrawn   RequestState = "Withdrawn"
)

// Open reports whether a backend may still act on it.
func (w Withdrawable) Open() bool { return w.State == RequestSent || w.State == RequestWithdrawing }

func (w Withdrawable) encode() (reason, message string) {
	return string(w.State), fmt.Sprintf("%s %s %d", w.Target, w.ID, w.Withdrawals)
}

func decodeWithdrawable(reason, message string) Withdrawable {
	target, rest, _ := strings.Cut(message, " ")
	id, withdrawals, _ := strings.Cut(rest, " ")
	return Withdrawable{RequestState(reason), target, id, number(withdrawals)}
}

// Withdrawing reports whether a backend has yet to accept a withdrawal.
func Withdrawing(s *crd.Status) bool { return MoveRequest.Get(s).State == RequestWithdrawing }

// An Origin is where a move back would lead.
type Origin struct {
	Versions []string
	// ForwardOnly is whether a backend that was asked cannot move back.
	ForwardOnly bool
}
