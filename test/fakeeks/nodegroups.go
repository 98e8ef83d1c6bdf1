package fakeeks

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const custom = "CUSTOM"

// AddNodegroup adds an ACTIVE group on the cluster's version, and launches its nodes.
func (s *Server) AddNodegroup(ctx context.Context, c *Cluster, g Nodegroup) error {
	var kubelet string
	s.Edit(func(*Account) {
		s.complete(c, &g)
		g.Status, kubelet = "ACTIVE", s.kubelet(g.LaunchTemplate, g.Version)
		c.Nodegroups[g.Name] = new(g)
	})
	return c.Machines.Launch(ctx, g, kubelet)
}

// complete fills in what EKS does.
func (s *Server) complete(c *Cluster, g *Nodegroup) {
	g.ClusterName, g.CreatedAt, g.Version = c.Name, s.tick(), cmp.Or(g.Version, c.Version)
	g.AMIType, g.CapacityType, g.ReleaseVersion = cmp.Or(g.AMIType, "AL2023_x86_64_STANDARD"), cmp.Or(g.CapacityType, "ON_DEMAND"), g.Version+".0-20260101"
	if g.LaunchTemplate == nil {
		g.DiskSize = cmp.Or(g.DiskSize, 20)
		return
	}
	g.LaunchTemplate = &LaunchTemplate{g.LaunchTemplate.ID, "name-of-" + g.LaunchTemplate.ID, g.LaunchTemplate.Version}
	if s.kubelet(g.LaunchTemplate, "") != "" {
		g.AMIType = custom
	}
}

// kubelet is that of the template's image, or else the version.
func (s *Server) kubelet(t *LaunchTemplate, version string) string {
	if t == nil {
		return version
	}
	return cmp.Or(s.Images[t.ID+"/"+t.Version], version)
}

func listNodegroups(r request) (reply, *Error) {
	return page("nodegroups", names(r.cluster.Nodegroups), r.token())
}

func (r request) nodegroup() (*Nodegroup, *Error) {
	if g := r.cluster.Nodegroups[r.PathValue("name")]; g != nil {
		return g, nil
	}
	return nil, notFound("node group", r.PathValue("name"))
}

func describeNodegroup(r request) (reply, *Error) {
	g, err := r.nodegroup()
	return reply{"nodegroup": g}, err
}

var groupName = regexp.MustCompile(`^[0-9A-Za-z][A-Za-z0-9_-]{0,62}$`)

func (s *Server) checkImage(c *Cluster, t *LaunchTemplate, amiType, version string) *Error {
	switch {
	case t != nil && (t.ID == "") == (t.Name == ""):
		return invalid("Either provide launch template ID or launch template name in the request.")
	case amiType == custom || s.kubelet(t, "") != "" && amiType+version != "":
		return invalid("You cannot specify an AMI type or a version when the launch template has an image ID")
	case version != "" && version != c.Version:
		return invalid("Nodegroup Kubernetes version should be equal to Cluster kubernetes version %s", c.Version)
	case strings.HasPrefix(amiType, "AL2_") && minorOf(c.Version) > 32:
		return invalid("AMI Type %s is only supported for kubernetes versions 1.32 or earlier", amiType)
	}
	return nil
}

func (s *Server) createNodegroup(r request) (reply, *Error) {
	c, g := r.cluster, &Nodegroup{}
	switch err := cmp.Or(r.decode(g), checkTags(g.Tags), s.checkImage(c, g.LaunchTemplate, g.AMIType, g.Version)); {
	case err != nil:
		return nil, err
	case c.Status != "ACTIVE":
		return nil, invalidRequest("Cluster '%s' is not in ACTIVE status", c.Name)
	case c.Nodegroups[g.Name] != nil:
		return nil, inUse("NodeGroup already exists with name %s and cluster name %s", g.Name, c.Name)
	case !groupName.MatchString(g.Name) || g.NodeRole == "" || len(g.Subnets) == 0 || g.Scaling.Max < 1:
		return nil, invalid("The name, role, subnets or size is not valid")
	case g.LaunchTemplate != nil && (g.DiskSize != 0 || g.RemoteAccess != nil):
		return nil, invalid("Disk size and remote access cannot be specified with a launch template.")
	case len(c.Nodegroups) >= s.quota():
		return nil, &Error{http.StatusBadRequest, "ResourceLimitExceededException", "The cluster has reached its limit of managed node groups"}
	}
	s.complete(c, g)
	g.Status, c.Nodegroups[g.Name] = "CREATING", g
	if failure := s.takeFailure(g.Name); failure != nil {
		s.begin(stage{}, stage{change: func() { g.Status, g.Health = "CREATE_FAILED", Health{[]Issue{*failure}} }})
	} else {
		launched, kubelet := *g, s.kubelet(g.LaunchTemplate, g.Version)
		if t := g.LaunchTemplate; t != nil {
			launched.Name = cmp.Or(s.UserDataGroups[t.ID+"/"+t.Version], g.Name)
		}
		s.begin(stage{}, stage{work: func(ctx context.Context) error { return c.Machines.Launch(ctx, launched, kubelet) }}, stage{change: func() { g.Status = "ACTIVE" }})
	}
	return reply{"nodegroup": g}, nil
}

// updatableIssues are the health issues with which EKS still accepts an update of a group's version.
var updatableIssues = []string{"AsgInstanceLaunchFailures", "InstanceLimitExceeded", "InsufficientFreeAddresses", "ClusterUnreachable", "Ec2LaunchTemplateVersionMismatch"}

func (s *Server) updateNodegroupVersion(r request) (reply, *Error) {
	var in struct {
		Version, ClientRequestToken string
		LaunchTemplate              *LaunchTemplate
	}
	if out, err := r.repeats(&in, &in.ClientRequestToken); out != nil || err != nil {
		return out, err
	}
	c := r.cluster
	g, err := r.nodegroup()
	if err = cmp.Or(err, s.checkImage(c, in.LaunchTemplate, "", in.Version)); err != nil {
		return nil, err
	} else if c.updating(g.Name) || g.Status != "ACTIVE" && g.Status != "DEGRADED" {
		return nil, inUse("Nodegroup cannot be updated as it is currently not in Active State")
	} else if slices.ContainsFunc(g.Health.Issues, func(issue Issue) bool { return !slices.Contains(updatableIssues, issue.Code) }) {
		return nil, invalidRequest("Nodegroup health has issues other than [ %s ]", strings.Join(updatableIssues, ", "))
	}
	next, params := *g, []Param{{"Version", c.Version}}
	if next.Version = c.Version; in.LaunchTemplate != nil {
		next.LaunchTemplate = &LaunchTemplate{g.LaunchTemplate.ID, g.LaunchTemplate.Name, in.LaunchTemplate.Version}
		if params = append(params, Param{"LaunchTemplateVersion", in.LaunchTemplate.Version}); g.AMIType == custom {
			params = params[1:]
		}
	}
	kubelet, launched := s.kubelet(next.LaunchTemplate, next.Version), false
	return s.update(c, &Update{Type: "VersionUpdate", Of: g.Name, Params: params, token: in.ClientRequestToken}, course{
		begin: func() { g.Status = "UPDATING" },
		work: func(ctx context.Context) error {
			if !launched {
				if err := c.Machines.Launch(ctx, next, kubelet); err != nil {
					return err
				}
			}
			launched = true
			return c.Machines.Drain(ctx, next.Name, kubelet)
		},
		end: func(failure *Issue) {
			if g.Status = "ACTIVE"; failure == nil {
				g.Version, g.LaunchTemplate, g.Health = next.Version, next.LaunchTemplate, Health{}
			}
		},
	})
}

// deleteNodegroup is EKS's at its worst: the five minutes that it gives to a drain have passed at once.
func (s *Server) deleteNodegroup(r request) (reply, *Error) {
	g, err := r.nodegroup()
	if err != nil {
		return nil, err
	} else if g.Status == "DELETING" {
		return nil, inUse("Nodegroup %s is already being deleted", g.Name)
	}
	c, name := r.cluster, g.Name
	g.Status = "DELETING"
	if failure := s.takeFailure(name); failure != nil {
		s.begin(stage{change: func() { g.Status, g.Health = "DELETE_FAILED", Health{[]Issue{*failure}} }})
		return reply{"nodegroup": g}, nil
	}
	s.begin(stage{work: func(ctx context.Context) error { return c.Machines.Terminate(ctx, name) }}, stage{change: func() { delete(c.Nodegroups, name) }})
	return reply{"nodegroup": g}, nil
}
