package fakeeks

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// AddCluster adds an ACTIVE cluster, and returns it for use inside Edit.
func (s *Server) AddCluster(c Cluster) *Cluster {
	s.Edit(func(a *Account) {
		c.ARN, c.Status, c.CreatedAt = "arn:aws:eks:"+Region+":111122223333:cluster/"+c.Name, "ACTIVE", s.tick()
		c.Nodegroups, c.Addons = map[string]*Nodegroup{}, map[string]*Addon{}
		a.Clusters[c.Name] = &c
	})
	return &c
}

func (s *Server) listClusters(r request) (reply, *Error) {
	return page("clusters", names(s.Clusters), r.token())
}

func describeCluster(r request) (reply, *Error) { return reply{"cluster": r.cluster}, nil }

func (s *Server) describeClusterVersions(r request) (reply, *Error) {
	var versions []map[string]string
	for _, v := range s.Versions {
		versions = append(versions, map[string]string{"clusterVersion": v})
	}
	return page("clusterVersions", versions, r.token())
}

func listInsights(r request) (reply, *Error) {
	var in struct{ NextToken string }
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	return page("insights", r.cluster.Insights, in.NextToken)
}

func (s *Server) startInsightsRefresh(r request) (reply, *Error) {
	c := r.cluster
	s.begin(stage{}, stage{}, stage{change: func() {
		for i := range c.Insights {
			insight := &c.Insights[i]
			if insight.RefreshedAt = max(s.tick(), insight.RefreshedAt+1); insight.Fixed {
				insight.Status = InsightStatus{Status: "PASSING"}
			}
		}
	}})
	return reply{"status": "IN_PROGRESS"}, nil
}

// minorOf returns 34 for 1.34, and 19 for v1.19.2.
func minorOf(version string) int {
	minor, _ := strconv.Atoi(append(strings.Split(version, "."), "")[1])
	return minor
}

// updateClusterVersion rolls back, when it is given the version before.
func (s *Server) updateClusterVersion(r request) (reply, *Error) {
	var in struct{ Version, ClientRequestToken string }
	c, kind := r.cluster, "VersionUpdate"
	if out, err := r.repeats(&in, &in.ClientRequestToken); out != nil || err != nil {
		return out, err
	}
	switch hop := minorOf(in.Version) - minorOf(c.Version); {
	case c.busy:
		return nil, inUse("Cannot VersionUpdate because cluster %s currently has an update in progress", c.Name)
	case hop == 0:
		return nil, invalid("Cluster is already at the desired configuration with Kubernetes version %s", c.Version)
	case !slices.Contains(s.Versions, in.Version) || hop > 1 || hop < -1:
		return nil, invalid("Unsupported Kubernetes minor version update from %s to %s", c.Version, in.Version)
	case hop < 0:
		kind = "VersionRollback"
	}
	for _, name := range names(c.Nodegroups) {
		if kind == "VersionUpdate" && c.Nodegroups[name].Version != c.Version {
			return nil, invalid("Nodegroups %s must be updated to match cluster version %s before updating cluster version", name, c.Version)
		}
	}
	c.busy = true
	return s.update(c, &Update{Type: kind, Params: []Param{{"Version", in.Version}}, token: in.ClientRequestToken}, course{
		begin: func() { c.Status = "UPDATING" },
		work:  func(ctx context.Context) error { return c.Machines.SetVersion(ctx, in.Version) },
		end: func(failure *Issue) {
			if c.Status = "ACTIVE"; failure == nil {
				c.Version = in.Version
			}
		},
		after: func() { c.busy = false },
	})
}

// repeats decodes a request for an update, and answers one whose token has been used.
func (r request) repeats(in any, token *string) (reply, *Error) {
	if err := r.decode(in); err != nil {
		return nil, err
	} else if len(*token) < 33 || len(*token) > 126 {
		return nil, invalid("The client request token parameter must be between 33 and 126 characters.")
	}
	if i := slices.IndexFunc(r.cluster.Updates, func(u *Update) bool { return u.token == *token }); i >= 0 {
		return reply{"update": r.cluster.Updates[i]}, nil
	}
	return nil, nil
}

// A course is what an update does to its subject.
type course struct {
	begin, after func()
	work         func(context.Context) error
	end          func(failure *Issue)
}

// update has every sign come late: the update is listed after a step, its subject's status changes
// after two, and its subject shows the result a step after the update has ended.
func (s *Server) update(c *Cluster, u *Update, course course) (reply, *Error) {
	u.CreatedAt, u.Status = s.tick(), "InProgress"
	u.ID = fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, u.CreatedAt)))
	c.Updates = append(c.Updates, u)
	failure := s.takeFailure(cmp.Or(u.Of, c.Name))
	outcome := stage{work: course.work, change: func() { u.Status = "Successful" }}
	if failure != nil {
		outcome = stage{change: func() { u.Status, u.Errors = "Failed", []UpdateError{UpdateError(*failure)} }}
	}
	s.begin(stage{change: func() { u.listed = true }}, stage{change: course.begin}, outcome, stage{change: func() { course.end(failure) }}, stage{}, stage{change: course.after})
	return reply{"update": u}, nil
}

func (s *Server) takeFailure(name string) *Issue {
	failure, fails := s.Failures[name]
	if delete(s.Failures, name); fails {
		return &failure
	}
	return nil
}

func (r request) updates() (updates []*Update) {
	of := r.URL.Query().Get("addonName") + r.URL.Query().Get("nodegroupName")
	return slices.DeleteFunc(slices.Clone(r.cluster.Updates), func(u *Update) bool { return u.Of != of })
}

func (c *Cluster) updating(name string) bool {
	return slices.ContainsFunc(c.Updates, func(u *Update) bool { return u.Of == name && u.Status == "InProgress" })
}

// listUpdates has them in the order of their IDs, which says nothing of their age.
func listUpdates(r request) (reply, *Error) {
	var ids []string
	for _, u := range r.updates() {
		if u.listed {
			ids = append(ids, u.ID)
		}
	}
	slices.Sort(ids)
	return page("updateIds", ids, r.token())
}

func describeUpdate(r request) (reply, *Error) {
	for _, u := range r.updates() {
		if u.ID == r.PathValue("id") {
			return reply{"update": u}, nil
		}
	}
	return nil, notFound("update", r.PathValue("id"))
}

var tagText = regexp.MustCompile(`^[\pL\pN +=._:/@-]*$`)

func checkTags(tags map[string]string) *Error {
	for key, value := range tags {
		if !tagText.MatchString(key+value) || len(key) > 128 || len(value) > 256 || strings.HasPrefix(key, "aws:") {
			return invalid("The tag %s is not valid", key)
		}
	}
	if len(tags) > 50 {
		return invalid("There are more than 50 tags")
	}
	return nil
}

func (s *Server) tagged(r request) (*Cluster, *Error) {
	for _, c := range s.Clusters {
		if c.ARN == r.PathValue("arn") {
			return c, nil
		}
	}
	return nil, &Error{404, "NotFoundException", "No such resource"}
}

func (s *Server) tagResource(r request) (reply, *Error) {
	var in struct{ Tags map[string]string }
	c, err := s.tagged(r)
	if err = cmp.Or(err, r.decode(&in), checkTags(in.Tags)); err == nil {
		maps.Copy(c.Tags, in.Tags)
	}
	return reply{}, err
}

func (s *Server) untagResource(r request) (reply, *Error) {
	c, err := s.tagged(r)
	if err == nil {
		maps.DeleteFunc(c.Tags, func(key, _ string) bool { return slices.Contains(r.URL.Query()["tagKeys"], key) })
	}
	return reply{}, err
}
