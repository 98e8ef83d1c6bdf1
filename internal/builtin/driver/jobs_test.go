package driver_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/internal/builtin/clustertest"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/driver/tidbv1"
	"github.com/kuo/kuo/internal/builtin/driver/tidbv2"
)

// underBothOperators edits a healthy cluster of each, and returns what the drivers make of db/main.
func underBothOperators(t *testing.T, edit func(*clustertest.Cluster)) (databases []*driver.Database) {
	for d, c := range map[driver.Driver]*clustertest.Cluster{tidbv1.Driver{}: clustertest.NewTiDB(t), tidbv2.Driver{}: clustertest.NewTiDBV2(t)} {
		edit(c)
		databases = append(databases, d.Databases(c.Snapshot(d), driver.ReadyBy(c.Now))[0])
	}
	return databases
}

func TestWhichBackupsAndRestoresHoldADatabase(t *testing.T) {
	const br = "br: {cluster: main}"
	for name, c := range map[string]struct{ resource, namespace, spec, phase, want string }{
		"a backup":                         {"backups", "db", br, "Running", "the Backup db/job"},
		"a backup that has yet to begin":   {"backups", "db", br, `""`, "the Backup db/job"},
		"a backup that is tried again":     {"backups", "db", br, "RetryFailed", "the Backup db/job"},
		"a backup of volumes":              {"backups", "db", br + ", backupMode: volume-snapshot", "VolumeBackupInitialized", "the Backup db/job"},
		"a backup in another namespace":    {"backups", "ops", "br: {cluster: main, clusterNamespace: db}", "Running", "the Backup ops/job"},
		"a restore":                        {"restores", "db", br, "Running", "the Restore db/job"},
		"a restore to a point in time":     {"restores", "db", br + ", restoreMode: pitr", "Running", "the Restore db/job"},
		"Dumpling":                         {"backups", "db", "from: {host: main-tidb}", "Running", "the Backup db/job"},
		"Dumpling, from another namespace": {"backups", "ops", "from: {host: main-tidb.db.svc.cluster.local}", "Running", "the Backup ops/job"},
		"Dumpling, through any address":    {"backups", "db", "from: {host: 192.0.2.7}", "Running", "the Backup db/job"},
		"a restore with Lightning":         {"restores", "ops", "to: {host: main-tidb.db}", "Running", "the Restore ops/job"},

		"a log backup":                                          {"backups", "db", br + ", backupMode: log", "Running", ""},
		"a backup that is complete":                             {"backups", "db", br, "Complete", ""},
		"a backup that is being cleaned":                        {"backups", "db", br, "Clean", ""},
		"a restore that has failed":                             {"restores", "db", br, "Failed", ""},
		"a backup of another database":                          {"backups", "db", "br: {cluster: other}", "Running", ""},
		"a backup of a namesake":                                {"backups", "ops", br, "Running", ""},
		"a backup of a namesake, from the database's namespace": {"backups", "db", "br: {cluster: main, clusterNamespace: ops}", "Running", ""},
		"Dumpling, of another database":                         {"backups", "db", "from: {host: other-tidb}", "Running", ""},
		"Dumpling, of a namesake":                               {"backups", "db", "from: {host: main-tidb.ops}", "Running", ""},
	} {
		for _, db := range underBothOperators(t, func(cluster *clustertest.Cluster) {
			cluster.Merge(c.resource+"/job", "{metadata: {namespace: "+c.namespace+", name: job}, spec: {"+c.spec+"}, status: {phase: "+c.phase+"}}")
		}) {
			assert.Equal(t, c.want, db.RunningJob, name)
		}
	}
}

func TestWhichImportsHoldADatabase(t *testing.T) {
	for _, c := range []struct {
		namespace, instance string
		phase               corev1.PodPhase
		want                string
	}{
		{"db", "main", corev1.PodRunning, "the import db/load"},
		{"etl", "main", corev1.PodPending, "the import etl/load"},
		{"db", "", corev1.PodRunning, "the import db/load"},
		{"etl", "", corev1.PodRunning, ""},
		{"db", "other", corev1.PodRunning, ""},
		{"db", "main", corev1.PodSucceeded, ""},
		{"db", "main", corev1.PodFailed, ""},
	} {
		for _, db := range underBothOperators(t, func(cluster *clustertest.Cluster) {
			pod := cluster.OtherPod("load", "old")
			pod.Namespace, pod.Status.Phase = c.namespace, c.phase
			pod.Labels = map[string]string{clustertest.LabelComponent: "tidb-lightning", clustertest.LabelInstance: c.instance}
		}) {
			assert.Equal(t, c.want, db.RunningJob, "%+v", c)
		}
	}
}

func TestWhenTiDBOperatorCountsAsRunning(t *testing.T) {
	crash := func(_ *clustertest.Cluster, pod *corev1.Pod) {
		pod.Status = *clustertest.Parse[corev1.PodStatus](t, `containerStatuses: [{name: tidb-operator, state: {waiting: {reason: ImagePullBackOff, message: no such tag}}}]`)
	}
	for name, c := range map[string]struct {
		edit func(*clustertest.Cluster, *corev1.Pod)
		want string
	}{
		"it is ready":      {func(*clustertest.Cluster, *corev1.Pod) {}, ""},
		"it cannot start":  {crash, "is not ready: its container tidb-operator is in ImagePullBackOff: no such tag"},
		"it is stopping":   {func(c *clustertest.Cluster, pod *corev1.Pod) { pod.DeletionTimestamp = &metav1.Time{Time: c.Now} }, "tidb-admin/tidb-"},
		"it has no pod":    {func(_ *clustertest.Cluster, pod *corev1.Pod) { pod.Labels = nil }, "no pod has the label app.kubernetes.io/component="},
		"another operator": {func(_ *clustertest.Cluster, pod *corev1.Pod) { pod.Spec.Containers[0].Name = "manager" }, "a container named tidb-operator"},
		"one of two is ready": {func(c *clustertest.Cluster, pod *corev1.Pod) {
			c.AddOperator("second", pod.Labels[clustertest.LabelComponent], "tidb-operator:v1.6.3")
			crash(c, pod)
		}, ""},
	} {
		// The other version of TiDB Operator stays ready, and does not count.
		for _, db := range underBothOperators(t, func(cluster *clustertest.Cluster) {
			if cluster.Main != nil {
				c.edit(cluster, cluster.OperatorV1)
			} else {
				c.edit(cluster, cluster.OperatorV2)
			}
		}) {
			assert.Equal(t, c.want == "", db.OperatorDown == "", name)
			assert.Contains(t, db.OperatorDown, c.want, name)
		}
	}
}
