package odcs

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
)

const contractKeys = `apiVersion kind schema servers slaProperties tags team
	id name version status tenant domain dataProduct description support price roles slaDefaultElement
	authoritativeDefinitions customProperties contractCreatedTs $schema`

var knownVersion = regexp.MustCompile(`^[vV]?3\.([012])(\.\d+)?$`)

// document is one contract of a file.
type document struct {
	element
	minor   int // the x of version 3.x
	objects []*object
	index   index[*object]
}

func (r *reader) readContract(root *field.Node) {
	d := &document{element: element{reader: r}}
	if !d.checkHeader(root) {
		return
	}
	m := d.mapping(root, d.keys(contractKeys, "context"))
	d.omitServers(m["servers"])
	for _, level := range items(m["slaProperties"]) {
		d.omit(level.Mistakef("the service level %.80q is not checked", text(peek(level, "property"))))
	}
	for _, n := range items(m["schema"]) { // declare all first, because a relationship may refer to a later one
		d.declareObject(n)
	}
	for _, o := range d.objects {
		o.addRules()
	}
	owner := ownerOf(m["team"])
	tags := texts(m["tags"])
	for _, o := range d.objects {
		if len(o.suite.Rules) == 0 {
			o.omit(o.at.Mistakef("it has nothing that can be checked, so it has no suite"))
			continue
		}
		if !r.spend(len(tags)*16, o.at) {
			return
		}
		o.suite.Owner = owner
		o.suite.Tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(tags, o.suite.Tags))))
		if err := o.suite.Validate(dq.WithLimits(r.limits.Suite)); err != nil {
			r.refuseAs(err, o.at)
		}
		r.contract.Suites = append(r.contract.Suites, o.suite)
	}
	if len(d.objects) == 0 {
		d.omit(root.Mistakef("the contract's schema has no objects, so there is nothing to check"))
	}
}

// keys returns the keys that are valid in the contract's version.
func (d *document) keys(always, sinceV32 string) string {
	if d.minor < 2 {
		return always
	}
	return always + " " + sinceV32
}

func (d *document) checkHeader(root *field.Node) bool {
	version, kind := peek(root, "apiVersion"), peek(root, "kind")
	_, isContract := oneOf(kind, "DataContract")
	known := knownVersion.FindStringSubmatch(strings.TrimSpace(text(version)))
	switch {
	case !isContract && kind != nil && known != nil:
		d.refuse(kind.Wanted("the kind DataContract"))
	case !isContract && (kind != nil || version == nil):
		d.refuseAs(ErrNotContract, root)
	case version == nil:
		d.refuse(root.Mistakef("the contract has no apiVersion; add one, such as v3.1.0"))
	case known == nil:
		const format = "the contract has the apiVersion %.80q, and this program reads v3.0 to v3.2"
		d.refuse(version.Mistakef(format, version.Text))
	default:
		d.minor, _ = strconv.Atoi(known[1])
	}
	return !d.refused()
}

// omitServers lists only the settings that affect which table is checked. The caller always provides the connection.
func (d *document) omitServers(servers *field.Node) {
	for _, server := range items(servers) {
		if schema := peek(server, "schema"); schema != nil && d.schema == "" {
			d.omit(schema.Mistakef("the server's schema %.80q is not used: "+
				"tables are looked up in the connection's schema", text(schema)))
		}
	}
}

// ownerOf returns the member who is the current owner, or else the team's name. In v3.0 a team is a list of members.
func ownerOf(team *field.Node) string {
	if team == nil {
		return ""
	}
	members := team
	if team.Form == field.Map {
		members = peek(team, "members")
	}
	for _, member := range items(members) {
		if _, owns := oneOf(peek(member, "role"), "owner"); owns && peek(member, "dateOut") == nil {
			return text(peek(member, "username"))
		}
	}
	return text(peek(team, "name"))
}

// index finds objects or properties by the names that references use. The first declaration wins.
type index[T comparable] struct{ byID, byName, byPhysicalName map[string]T }

func (x *index[T]) add(m mapping, item T) {
	byKey := map[string]*map[string]T{"id": &x.byID, "name": &x.byName, "physicalName": &x.byPhysicalName}
	for key, items := range byKey {
		if *items == nil {
			*items = map[string]T{}
		}
		name := text(m[key])
		if _, taken := (*items)[name]; !taken && name != "" {
			(*items)[name] = item
		}
	}
}
