package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachPlantedFaultIsOneFinding(t *testing.T) {
	var alerts, page strings.Builder
	require.NoError(t, run(t.Context(), &alerts, &page))
	findings := regexp.MustCompile(`Bad data: \S+`).FindAllString(alerts.String(), -1)
	assert.ElementsMatch(t, []string{"Bad data: monitor.volume", "Bad data: monitor.drift(amount)"}, findings)
	assert.Contains(t, alerts.String(), "value 21, forecast 63 to 150;")
	assert.Equal(t, 4, strings.Count(page.String(), ">13 of 14<"), "four tables have one bad day")

	readme, err := os.ReadFile("../../../README.md")
	require.NoError(t, err)
	assert.Contains(t, string(readme), regexp.MustCompile(`Bad data: monitor\.drift.*\n.*\n.*\n.*\n`).FindString(alerts.String()))
}
