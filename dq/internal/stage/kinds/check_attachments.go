package kinds

import (
	"errors"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/rules"
)

// Every stored report and every alert repeats these, so they are limited.
const (
	maxRunbookBytes  = 2000
	maxMetadataBytes = 4000
)

// checkAttachments checks what people attach to a rule.
func checkAttachments(s *rules.Spec) error {
	return errors.Join(checkRunbook(s.Runbook), checkMetadata(s.Metadata), CheckNames("formerly", s.Formerly))
}

// checkRunbook does not quote the link, because it may contain a token.
func checkRunbook(link string) error {
	switch {
	case len(link) > maxRunbookBytes:
		return cause.Mistakef("runbook", "the runbook exceeds the limit of %d bytes", maxRunbookBytes)
	case link != "" && !display.IsLink(link):
		const problem = "the runbook must be a link without spaces that starts with https:// or http://"
		return cause.Mistakef("runbook", problem)
	}
	return nil
}

func checkMetadata(metadata map[string]string) error {
	size := 0
	for key, value := range metadata {
		if key == "" {
			return cause.Mistakef("metadata", "metadata contains an empty key")
		}
		size += len(key) + len(value)
	}
	if size > maxMetadataBytes {
		return cause.Mistakef("metadata", "the metadata exceeds the limit of %d bytes", maxMetadataBytes)
	}
	return nil
}
