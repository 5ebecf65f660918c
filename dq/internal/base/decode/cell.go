package decode

import (
	"database/sql/driver"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/internal/exact"
)

// Plain converts a driver's cell to a basic type. Some drivers return more types than database/sql defines:
// clickhouse-go returns a *string for LowCardinality(Nullable(String)), and a big.Int by value.
func Plain(cell any) any {
	switch cell := cell.(type) {
	case nil, string, []byte, int64, float64, bool, time.Time, decimal.Decimal:
		return cell
	case big.Int:
		return &cell
	case big.Rat:
		return exact.Decimal(&cell)
	case big.Float:
		return cell.Text('f', -1)
	}
	v := reflect.ValueOf(cell)
	if v.Kind() == reflect.Pointer {
		if v.IsNil() {
			return nil
		}
		return Plain(v.Elem().Interface())
	}
	if valuer, ok := withAllMethods(v).(driver.Valuer); ok {
		if inner, err := valuer.Value(); err == nil && driver.IsValue(inner) {
			return inner
		}
	}
	return cell
}

// withAllMethods returns a pointer to a copy of v, which has the methods of both receivers.
func withAllMethods(v reflect.Value) any {
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	return pointer.Interface()
}

// Text formats a cell that Plain returned. It follows pointers and quotes the strings in a list, so the result
// never contains an address, and different lists have different text.
func Text(cell any) string {
	switch cell := cell.(type) {
	case string:
		return cell
	case []byte:
		return string(cell)
	case fmt.Stringer:
		return cell.String()
	}
	v := reflect.ValueOf(cell)
	if stringer, ok := withAllMethods(v).(fmt.Stringer); ok {
		return stringer.String()
	}
	var parts []string
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		for _, item := range v.Seq2() {
			parts = append(parts, asItem(item))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Map:
		for key, item := range v.Seq2() {
			parts = append(parts, asItem(key)+":"+asItem(item))
		}
		slices.Sort(parts)
		return "map[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for _, item := range v.Fields() {
			parts = append(parts, asItem(item))
		}
		return "{" + strings.Join(parts, " ") + "}"
	}
	return fmt.Sprint(cell) // a number, a boolean or a string
}

func asItem(v reflect.Value) string {
	if !v.CanInterface() {
		return fmt.Sprintf("%#v", reflect.Indirect(v))
	}
	item := Plain(v.Interface())
	if item == nil {
		return "NULL"
	}
	if _, isBytes := item.([]byte); isBytes || reflect.ValueOf(item).Kind() == reflect.String {
		return strconv.Quote(Text(item))
	}
	return Text(item)
}
