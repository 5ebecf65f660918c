package notify_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/expect"
)

const blockedText = `orders 2026-01-05: BLOCKED (bad data: 1)

Bad data: customer
In orders, table sales.orders, 2026-01-05
failed 3 of 200; expected failed = 0
Rule: every order has a customer
Owner: ann`

func TestChatShowsTheFindingAndIsSilentOnAPass(t *testing.T) {
	forEach(t, chats, func(t *testing.T, s service) {
		srv, c := s.onLoopback(t)
		require.NoError(t, c.Notify(t.Context(), notification(result("a", dq.StatusPassed), result("b", dq.StatusDisabled))))
		require.NoError(t, c.Notify(t.Context(), blocked()))
		require.Len(t, srv.posts, 1)
		assert.Equal(t, blockedText, srv.posts[0].text)
	})
}

func TestOnlyConfiguredPeopleAreMentioned(t *testing.T) {
	const hostile = `<!channel> <@U9> <at id=all></at> @13900000000 <a href="x">y</a> ![i](x) &lt; "\`
	r := result(hostile, dq.StatusError)
	r.Message = hostile
	r.Description = hostile
	n := notification(r)
	n.Report.Suite = hostile
	n.Report.Owner = hostile
	want := map[string][]string{
		"Slack":    {"@U1", "!subteam^S1", "@13800000000", "!channel"},
		"DingTalk": {"U1", "S1", "phone 13800000000", "everyone"},
		"Feishu":   {"U1", "S1", "13800000000", "all"},
		"WeCom":    {"U1", "S1", "@all", "phone 13800000000"},
	}
	forEach(t, chats, func(t *testing.T, s service) {
		srv, c := s.onLoopback(t, notify.To("U1", "S1", "13800000000", notify.Everyone))
		require.NoError(t, c.Notify(t.Context(), n))
		assert.Equal(t, want[s.name], srv.posts[0].mentions)
		assert.Contains(t, strings.ReplaceAll(srv.posts[0].text, "＜", "<"), "Could not check: "+hostile)

		_, err := s.open("http://127.0.0.1/", secret, notify.To("U1><!channel"))
		assert.ErrorContains(t, err, "cannot be mentioned")
	})
}

func TestLargeMessagesSayWhatWasLeftOut(t *testing.T) {
	const rules = 700
	var results []dq.Result
	for i := range rules {
		results = append(results, result(fmt.Sprint("规则<&>", i), dq.StatusWarned))
	}
	results[rules-1] = result("the worst", dq.StatusFailed)
	forEach(t, chats, func(t *testing.T, s service) {
		srv, c := s.onLoopback(t)
		require.NoError(t, c.Notify(t.Context(), notification(results...)))
		text := srv.posts[0].text
		assert.Contains(t, text, "Bad data: the worst")
		shown := strings.Count(text, "Owner: ann")
		assert.Greater(t, shown, 8)
		assert.True(t, strings.HasSuffix(text, fmt.Sprintf("and %d more findings", rules-shown)), text)
	})

	srv, c := webhook.onLoopback(t)
	require.NoError(t, c.Notify(t.Context(), notification(results...)))
	var event struct{ Data notify.Message }
	require.NoError(t, json.Unmarshal([]byte(srv.posts[0].text), &event))
	assert.Equal(t, rules, len(event.Data.Findings)+event.Data.Omitted)
}

func TestOneLongTextIsCutAfterEscaping(t *testing.T) {
	forEach(t, chats, func(t *testing.T, s service) {
		for _, unit := range []string{"&", "<@", "数", "😀", `"`} {
			srv, c := s.onLoopback(t, notify.WithTemplate("{{.Title}}\n"+strings.Repeat(unit, 25_000)))
			require.NoError(t, c.Notify(t.Context(), blocked()))
			text := srv.posts[0].text
			assert.True(t, strings.HasSuffix(text, "…"), unit)
			assert.NotContains(t, text, "\uFFFD")
			assert.NotContains(t, text, "&a")
			assert.Greater(t, len(text), 500)
		}
	})
}

func TestSignaturesMatchKnownValues(t *testing.T) {
	clock := notify.WithClock(func() time.Time { return time.Unix(1700000000, 0) })
	var query, body string
	url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		query = r.URL.RawQuery
		body = string(data)
		_, _ = io.WriteString(w, `{"code":0,"errcode":0}`)
	}))
	send := func(c *notify.Channel, err error) {
		require.NoError(t, err)
		require.NoError(t, c.Notify(t.Context(), blocked()))
	}
	send(notify.DingTalk(url, "SECtest", clock))
	assert.Equal(t, "key="+token+"&sign=aZLLrriXgn05YbwaGR7knYsLeJADjr9NwLaNNKpxh4g%3D&timestamp=1700000000000", query)
	send(notify.Feishu(url, "test\n", clock))
	assert.Contains(t, body, `"sign":"eSJQnOl8XqPTMPHWz9e5IzeHS/tqoc68g2967ekIPmg=","timestamp":"1700000000"`)
	send(notify.DingTalk(url, ""))
	assert.NotContains(t, query, "sign")
	send(notify.Feishu(url, ""))
	assert.NotContains(t, body, `"sign"`)
}

func TestWrongSecretIsRefusedOnce(t *testing.T) {
	forEach(t, []service{dingTalk, feishu, webhook}, func(t *testing.T, s service) {
		srv := &server{service: s}
		c, err := s.open(listen(t, srv), strings.Replace(secret, "MDEy", "AAAA", 1))
		require.NoError(t, err)
		assert.ErrorContains(t, c.Notify(t.Context(), blocked()), s.name+": the server answered")
		assert.Len(t, srv.requests, 1)
	})
}

func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) == 2 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestOnlyAnExplicitSuccessCounts(t *testing.T) {
	forEach(t, chats, func(t *testing.T, s service) {
		for _, body := range []string{"", "{}", "null", "<html>Sign in</html>", `{"errcode":null,"code":null}`, strings.Repeat("x", 1<<20)} {
			srv, c := s.onLoopback(t)
			srv.script = []http.HandlerFunc{reply(200, body)}
			err := c.Notify(t.Context(), blocked())
			require.Error(t, err, "%.30s", body)
			assert.Less(t, len(err.Error()), 600)
		}
	})
}

func TestRedirectIsAFailure(t *testing.T) {
	forEach(t, services, func(t *testing.T, s service) {
		srv, c := s.onLoopback(t)
		srv.script = []http.HandlerFunc{reply(307, "", "Location", "/elsewhere")}
		assert.ErrorContains(t, c.Notify(t.Context(), blocked()), "307")
		assert.Len(t, srv.requests, 1)
	})
}

func TestTemporaryErrorsAreRetried(t *testing.T) {
	forEach(t, services, func(t *testing.T, s service) {
		busy := func(w http.ResponseWriter, _ *http.Request) { s.tooFast(w, "slow down") }
		disconnect := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
		srv, c := s.onLoopback(t)
		srv.script = []http.HandlerFunc{disconnect, busy}
		require.NoError(t, c.Notify(t.Context(), blocked()))
		assert.Len(t, srv.posts, 1)
		assert.Equal(t, srv.requests[0].Header.Get("webhook-id"), srv.requests[2].Header.Get("webhook-id"))

		srv, c = s.onLoopback(t)
		srv.script = []http.HandlerFunc{reply(500, ""), reply(502, ""), reply(503, "")}
		assert.ErrorContains(t, c.Notify(t.Context(), blocked()), "503")
		assert.Len(t, srv.requests, 3)
	})
}

func TestErrorsHoldNoSecret(t *testing.T) {
	forEach(t, services, func(t *testing.T, s service) {
		srv, echoed := s.onLoopback(t)
		srv.script = []http.HandlerFunc{func(w http.ResponseWriter, r *http.Request) { s.fault(w, "no "+token+" at "+r.URL.String()) }}
		gone := httptest.NewServer(nil)
		unreachable, err := s.open(gone.URL+"/hook/"+token, secret, notify.WithRetries(0, 0))
		require.NoError(t, err)
		gone.Close()
		_, malformed := s.open("http://127.0.0.1:port/"+token, secret)
		for _, err := range []error{echoed.Notify(t.Context(), blocked()), unreachable.Notify(t.Context(), blocked()), malformed} {
			require.Error(t, err)
			assert.NotContains(t, fmt.Sprintf("%v %+v %+v", err, err, echoed), token)
		}
	})
}

func TestBurstKeepsToTheServicesRate(t *testing.T) {
	const burst = 230
	fastest := map[string]time.Duration{"Slack": 229 * time.Second, "DingTalk": 11 * time.Minute, "Feishu": 125 * time.Second, "WeCom": 11 * time.Minute}
	forEach(t, services, func(t *testing.T, s service) {
		synctest.Test(t, func(t *testing.T) {
			srv, c := s.inMemory(t, notify.WithRetries(0, 0))
			start := time.Now()
			var sending sync.WaitGroup
			for i := range burst {
				sending.Go(func() { assert.NoError(t, c.Send(t.Context(), notify.Message{Title: strconv.Itoa(i)})) })
			}
			sending.Wait()
			assert.Len(t, srv.posts, burst)
			assert.Equal(t, fastest[s.name], time.Since(start))
		})
	})
}

func TestRetryAfterIsHonoured(t *testing.T) {
	forEach(t, services, func(t *testing.T, s service) {
		synctest.Test(t, func(t *testing.T) {
			srv, c := s.inMemory(t)
			date := time.Now().Add(100 * time.Second).UTC().Format(http.TimeFormat)
			srv.script = []http.HandlerFunc{reply(429, "", "Retry-After", "40"), reply(503, "", "Retry-After", date)}
			require.NoError(t, c.Notify(t.Context(), blocked()))
			assert.Equal(t, 40*time.Second, srv.times[1].Sub(srv.times[0]))
			assert.Equal(t, 100*time.Second, srv.times[2].Sub(srv.times[0]))
		})
	})
}

func TestWaitBeyondTheDeadlineFailsAtOnceAndHoldsOthersOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv, c := slack.inMemory(t)
		srv.script = []http.HandlerFunc{reply(429, "", "Retry-After", "600")}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		assert.ErrorContains(t, c.Notify(ctx, blocked()), "429")
		assert.ErrorIs(t, c.Notify(ctx, blocked()), context.DeadlineExceeded)
		assert.NoError(t, ctx.Err())
		assert.Len(t, srv.requests, 1)
	})
}

func TestPausesDouble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv, c := webhook.inMemory(t)
		srv.script = []http.HandlerFunc{reply(500, ""), reply(500, ""), reply(500, ""), reply(500, "")}
		require.NoError(t, c.Notify(t.Context(), blocked()))
		for i := range 4 {
			assert.InEpsilon(t, 1<<i, srv.times[i+1].Sub(srv.times[i]).Seconds(), 0.26)
		}
	})
}

func TestSlackCutsALongFindingAndNamesTheOthers(t *testing.T) {
	long := result("long", dq.StatusFailed)
	long.Description = strings.Repeat("d", 500)
	row := dq.Row{Columns: []string{"note"}, Values: []expect.Value{expect.ValueOf(strings.Repeat("&", 500))}}
	long.FailingRows = []dq.Row{row, row, row, row, row}
	srv, c := slack.onLoopback(t, notify.WithRows())
	n := notification(long, result("second", dq.StatusWarned), result("third", dq.StatusWarned))
	require.NoError(t, c.Notify(t.Context(), n))
	assert.Regexp(t, `(?s)Bad data: long.*…\n\nWarning: second.*Warning: third.*Owner: ann$`, srv.posts[0].text)
}

func TestSlackCountsFindingsThatShareAParagraph(t *testing.T) {
	srv, c := slack.onLoopback(t, notify.WithTemplate("{{range .Findings}}{{.Rule}}\n{{end}}"))
	findings := slices.Repeat([]notify.Finding{{Rule: strings.Repeat("x", 400)}}, 10)
	require.NoError(t, c.Send(t.Context(), notify.Message{Findings: findings}))
	assert.Contains(t, srv.posts[0].text, "x\n\nand 3 more findings")
}

func TestUsedUpMinuteIsWaitedOut(t *testing.T) {
	for body, test := range map[string]struct {
		service
		status int
	}{`{"errcode":130101}`: {dingTalk, 200}, `{"errcode":660026}`: {dingTalk, 200}, `{"code":9499}`: {feishu, 400}} {
		synctest.Test(t, func(t *testing.T) {
			srv, c := test.inMemory(t)
			srv.script = []http.HandlerFunc{reply(test.status, body)}
			require.NoError(t, c.Notify(t.Context(), blocked()), body)
			assert.Len(t, srv.posts, 1)
			assert.Equal(t, time.Minute, srv.times[1].Sub(srv.times[0]))
		})
	}
}

func TestFeishuBadRequestIsRefusedAfterOneWait(t *testing.T) {
	for status, requests := range map[int]int{400: 2, 429: 5} {
		synctest.Test(t, func(t *testing.T) {
			srv, c := feishu.inMemory(t)
			srv.script = slices.Repeat([]http.HandlerFunc{reply(status, `{"code":9499}`)}, 5)
			err := c.Notify(t.Context(), blocked())
			assert.ErrorContains(t, err, "9499")
			assert.Equal(t, status == 429, errors.Is(err, notify.ErrChannelTemporary))
			assert.Len(t, srv.requests, requests)
		})
	}
}

func TestFeishuSendsWithoutMentioningAnEmailAddress(t *testing.T) {
	srv, c := feishu.onLoopback(t, notify.To("bo@example.com", "ou_1"))
	err := c.Notify(t.Context(), blocked())
	assert.ErrorIs(t, err, notify.ErrChannelPartial)
	assert.ErrorContains(t, err, "bo@example.com")
	assert.Equal(t, []post{{blockedText, []string{"ou_1"}}}, srv.posts)
}
