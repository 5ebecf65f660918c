package field

var ForeignKinds = foreignKinds
