package field

import "github.com/assay/assay/internal/lists"

var ForeignKinds = lists.Map(foreignKinds, func(a answer) string { return a.ours })
