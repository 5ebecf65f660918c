package history_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/history"
)

func TestTheFormerNamesStillWork(t *testing.T) {
	ctx, store := t.Context(), fourDays()

	var incidents []history.Incident
	incidents, err := history.OpenIncidents(ctx, store, history.Selection{})
	require.NoError(t, err)
	failing, err := history.FailingRules(ctx, store, history.Selection{})
	require.NoError(t, err)
	require.Len(t, incidents, 1)
	assert.Equal(t, failing, incidents)

	mark := history.Mark{Key: history.Key{Suite: "orders"}, BusinessTime: day(3)}
	require.NoError(t, history.MarkIncident(ctx, store, mark))
	marks, err := history.Marks(ctx, store, mark.Key)
	require.NoError(t, err)
	assert.Len(t, marks, 1)

	require.NoError(t, history.ClearIncident(ctx, store, mark))
	marks, err = history.Marks(ctx, store, mark.Key)
	require.NoError(t, err)
	assert.Empty(t, marks)
}
