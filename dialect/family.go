package dialect

// Family is a group of engines that accept the same SQL for creating tables, writing rows and taking
// locks. Running rules does not depend on it. The packages sqlstore, quarantine and txgate do.
type Family string

// The families. An engine that belongs to none of them leaves Features.Family empty.
const (
	FamilySQLite     Family = "sqlite"
	FamilyPostgreSQL Family = "postgresql"
	FamilyMySQL      Family = "mysql" // includes MariaDB
	FamilyDuckDB     Family = "duckdb"
)

// EffectiveFamily returns the family that the engine is treated as a member of, or "" if there is none.
// This is f.Family, except that the names "SQLite", "PostgreSQL", "MySQL", "MariaDB" and "DuckDB" always
// mean their own family. A dialect with one of these names therefore does not have to set Family.
func (f Features) EffectiveFamily() Family {
	switch f.Name {
	case "SQLite":
		return FamilySQLite
	case "PostgreSQL":
		return FamilyPostgreSQL
	case "MySQL", "MariaDB":
		return FamilyMySQL
	case "DuckDB":
		return FamilyDuckDB
	}
	return f.Family
}
