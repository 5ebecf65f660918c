package xlsx

import (
	"fmt"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/internal/phrase"
)

// Type is how the spreadsheet program interpreted a cell's content.
type Type uint8

// The types of cells.
const (
	Text     Type = iota
	Number        // a percent keeps its sign, and a code keeps its leading zeros
	Reshaped      // a number that is shown in another way: 1,200 or 1/2 or 1.2E+03
	Date          // in ISO 8601, with its time if it shows or has one
	Clock         // a time of day or elapsed time, as a duration
	Boolean
	Damaged // the cell's Text gives the cause and the fix
)

// Cell is a cell that is not blank.
type Cell struct {
	Content
	Row, Column int  // starting at 1
	Through     int  // the last column that is merged with it, or 0
	Inherited   bool // it is merged with the cell above it at Row
}

// Name returns the cell's reference, such as C7.
func (c Cell) Name() string {
	name, _ := excelize.CoordinatesToCellName(c.Column, c.Row)
	return name
}

// Content is what a cell holds.
type Content struct {
	Text   string
	Type   Type
	damage *damage
}

type damage struct {
	left   string
	reason phrase.Text
}

// Damage returns the content of a damaged cell, from what is left of its value.
func Damage(left string, reason phrase.Text) Content {
	return Content{reason.String(), Damaged, &damage{left, reason}}
}

// Err returns the cause and the fix if the cell is damaged, and otherwise nil.
func (c Content) Err() error {
	if c.damage == nil {
		return nil
	}
	return c.damage.reason.Err()
}

// Shown returns text that is as close as possible to what the cell's author sees, even if the cell is damaged.
func (c Content) Shown() string {
	switch c.Type {
	case Damaged:
		return c.damage.left
	case Boolean:
		return strings.ToUpper(c.Text)
	case Clock:
		d, _ := time.ParseDuration(c.Text)
		clock := fmt.Sprintf("%d:%02d:%02d", int(d.Hours()), int(d.Minutes())%60, int(d.Seconds())%60)
		return strings.TrimSuffix(clock, ":00")
	default:
		return c.Text
	}
}
