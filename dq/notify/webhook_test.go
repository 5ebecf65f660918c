package notify

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestWebhookSignatureMatchesAKnownValue(t *testing.T) {
	header := webhookHeader([]byte("012345678901234567890123"), "msg_1", time.Unix(1700000000, 0), []byte(`{"a":1}`))
	assert.Equal(t, "v1,ZeeGpYq/E+LJmv4Rr+FiLPeUcCMR13nkh9N2DAygt4s=", header.Get("webhook-signature"))
}
