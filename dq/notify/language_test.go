package notify_test

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/chinesetest"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

var inChinese, inEnglish = notify.WithLanguage(dq.Chinese), notify.WithLanguage(dq.English)

// valuesOf returns the strings that some JSON has under the keys.
func valuesOf(t *testing.T, body string, keys ...string) (values string) {
	for _, quoted := range captures(`"(?:`+strings.Join(keys, "|")+`)":("(?:[^"\\]|\\.)*")`, body) {
		var value string
		require.NoError(t, json.Unmarshal([]byte(quoted), &value))
		values += value + "\n"
	}
	return values
}

// bodies records what a channel posts.
type bodies struct{ strings.Builder }

func (b *bodies) RoundTrip(r *http.Request) (*http.Response, error) {
	_, err := io.Copy(b, r.Body)
	return &http.Response{StatusCode: http.StatusAccepted, Body: http.NoBody}, err
}

func TestNoChannelShowsEnglishInChinese(t *testing.T) {
	w := chinesetest.Run(t)
	checkEveryChannel(t, w, w.Latest[0], "订单 2026-01-30：阻断（")
}

func TestNoKindShowsEnglishInAnyChannel(t *testing.T) {
	w := chinesetest.RunEveryKind(t)
	all := w.Latest[0].Results
	for some := range slices.Chunk(all[1:], 6) { // A chat message has room for only a few findings.
		report := *w.Latest[0]
		report.Results = append(all[:1:1], some...)
		checkEveryChannel(t, w, &report, "订单 2026-01-05：阻断，")
	}
}

func checkEveryChannel(t *testing.T, w chinesetest.Warehouse, report *dq.Report, title string) {
	n := dq.Notification{Report: report}
	options := []notify.Option{inChinese, notify.WithRows(), notify.WithRunURL("https://127.0.0.1/{id}")}
	check := func(t *testing.T, text string) {
		assert.Contains(t, text, "40 行中 3 行不通过（7.5%），要求 0 行")
		assert.Empty(t, w.English(text), text)
	}
	forEach(t, chats, func(t *testing.T, s service) {
		srv, c := s.onLoopback(t, options...)
		require.NoError(t, c.Notify(t.Context(), n))
		check(t, srv.posts[0].text)
	})
	request := notify.Request{URL: "http://127.0.0.1/", Body: `{"text":"{{.Text}}"}`}
	for name, open := range map[string]func(...notify.Option) (*notify.Channel, error){
		"Teams":     func(o ...notify.Option) (*notify.Channel, error) { return notify.Teams(request.URL, o...) },
		"webhook":   func(o ...notify.Option) (*notify.Channel, error) { return notify.Webhook(request.URL, secret, o...) },
		"HTTP":      func(o ...notify.Option) (*notify.Channel, error) { return notify.HTTP(request, o...) },
		"PagerDuty": func(o ...notify.Option) (*notify.Channel, error) { return notify.PagerDuty(routingKey, o...) },
	} {
		t.Run(name, func(t *testing.T) {
			var chinese, english bodies
			for sent, language := range map[*bodies]notify.Option{&chinese: inChinese, &english: inEnglish} {
				client := notify.WithClient(&http.Client{Transport: sent})
				c, err := open(append(slices.Clone(options), language, client, notify.WithPagerDutyURL(request.URL))...)
				require.NoError(t, err)
				require.NoError(t, c.Notify(t.Context(), n))
			}
			check(t, valuesOf(t, chinese.String(), "text", "title", "summary", "description", "detail", "measured", "why"))
			forPrograms := []string{"id", "rule", "status", "reason", "cause", "expected", "dedup_key", "class", "severity"}
			assert.Equal(t, valuesOf(t, english.String(), forPrograms...), valuesOf(t, chinese.String(), forPrograms...))
		})
	}
	t.Run("email", func(t *testing.T) {
		server := newMailServer(t, notify.NoTLS)
		require.NoError(t, server.channel(t, options...).Notify(t.Context(), n))
		header, parts := server.only(t)
		subject, err := new(mime.WordDecoder).DecodeHeader(header.Get("Subject"))
		require.NoError(t, err)
		assert.Contains(t, subject, title)
		check(t, subject+parts["text/plain"])
		check(t, html.UnescapeString(regexp.MustCompile(`<.*?>`).ReplaceAllString(parts["text/html"], " ")))
		assert.Contains(t, parts["text/html"], `lang="zh"`)
	})
	t.Run("log", func(t *testing.T) {
		var records strings.Builder
		c, err := notify.Log(slog.New(slog.NewJSONHandler(&records, nil)), options...)
		require.NoError(t, err)
		require.NoError(t, c.Notify(t.Context(), n))
		check(t, valuesOf(t, records.String(), "msg", "description", "detail", "why", "holds_up"))
	})
}

func TestOneRunAlertsInBothLanguagesAndAChannelWithoutOneFollowsTheReport(t *testing.T) {
	texts := func(l dq.Language) (chinese, english, following string) {
		boxes := []*inbox{newInbox(t, inChinese), newInbox(t, inEnglish), newInbox(t)}
		options := []dq.Option{dq.WithLanguage(l)}
		for i, box := range boxes {
			router, err := notify.NewRouter(notify.Route{Name: fmt.Sprint(i), Channel: box.Channel, Digest: true, HeldUp: true})
			require.NoError(t, err)
			options = append(options, dq.WithNotifier(router))
		}
		w := chinesetest.Run(t, options...)
		require.Len(t, boxes[0].texts, 1)
		assert.Empty(t, w.English(boxes[0].texts[0]), boxes[0].texts[0])
		return boxes[0].texts[0], boxes[1].texts[0], boxes[2].texts[0]
	}
	chinese, english, following := texts(dq.English)
	assert.Equal(t, english, following)
	assert.Contains(t, chinese, "\n销售日报：已挂起\n")
	assert.Contains(t, chinese, "\n订单金额不能为负：40 行中 3 行不通过（7.5%），要求 0 行\n")

	chineseAgain, englishAgain, following := texts(dq.Chinese)
	assert.Equal(t, chinese, following)
	assert.Equal(t, chinese, chineseAgain)
	assert.Equal(t, english, englishAgain)
}

type payment struct {
	Amount int `db:"金额"`
}

// payments runs a suite with a new router, as after a restart.
func (p process) payments(l dq.Language, day int, amounts ...int) {
	var rows []payment
	for _, amount := range amounts {
		rows = append(rows, payment{amount})
	}
	suite := dq.Suite{Name: "支付", Rules: []rules.Rule{rules.Positive("金额").Named("甲"), rules.Unique("金额").Named("乙")}}
	runner := dq.NewRunner(dq.Slice(rows), dq.WithHistory(p.store), dq.WithNotifier(p.fresh()), dq.WithLanguage(l))
	_, _ = runner.RunAll(p.Context(), []dq.Suite{suite}, dq.On(fmt.Sprintf("2026-01-%02d", day)))
}

func TestWhatIsSentFromStoredStateIsInTheLanguageOfItsChannel(t *testing.T) {
	for name, languages := range map[string]struct{ runner, channel dq.Language }{
		"its own": {dq.English, dq.Chinese}, "the report's": {dq.Chinese, ""},
	} {
		for _, digest := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", digest), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					p := newProcess(t, notify.Route{Remind: time.Hour, Recovery: true, Digest: digest})
					p.down.Store(true)
					for day := range 12 { // So many wait that some are merged.
						p.payments(languages.runner, 1+day, 1-2*(day%2))
						p.payments(languages.runner, 1+day)
					}
					p.inbox = newInbox(t, notify.WithLanguage(languages.channel))
					assert.Regexp(t, "^甲 failed, 乙 no_data, 乙 recovered; ", p.dueAfter(0))
					assert.Equal(t, "乙 reminder", p.dueAfter(time.Hour))
					assert.Equal(t, "无数据", p.open()[0].Latest.Label())
					p.payments(languages.runner, 20, 1)
					all := strings.Join(p.texts, "\n")
					assert.NotRegexp(t, `[A-Za-z]`, all)
					for _, part := range []string{"（再次提醒）", "支付：仍处于阻断状态（无数据 1 项）", "已恢复：", "尚未修复的周期："} {
						assert.Contains(t, all, part)
					}
				})
			})
		}
	}
}

func TestAChangeOfLanguageChangesNoAlert(t *testing.T) {
	alerts := func(languages ...dq.Language) (sent []string) {
		p := newProcess(t, notify.Route{OnChange: true, Recovery: true})
		for day, l := range languages {
			p.inbox = newInbox(t, notify.WithLanguage(l))
			suite := dq.Suite{Name: "支付", Rules: []rules.Rule{rules.Positive("无"), rules.Unique("无"), rules.Positive("金额")}}
			runner := dq.NewRunner(dq.Slice([]payment{{day - 1}}), dq.WithHistory(p.store), dq.WithLanguage(l))
			_, _ = runner.Run(t.Context(), suite, dq.On(fmt.Sprint("2026-01-1", day)), dq.WithNotifier(p.fresh()))
			sent = append(sent, fmt.Sprint(p.take(), p.attempts))
			for _, a := range p.open() {
				sent = append(sent, fmt.Sprint(a.Latest.Rule, a.Latest.Also, a.Latest.Cause, a.Latest.Failures))
			}
		}
		return sent
	}
	english := alerts(dq.English, dq.English, dq.English)
	assert.Contains(t, english, "[]", "the second day has no message")
	assert.Equal(t, english, alerts(dq.Chinese, dq.English, dq.Chinese))
	assert.Equal(t, english, alerts(dq.English, dq.Chinese, dq.English))
}

func TestLateDataAndASuiteThatCannotStartInChinese(t *testing.T) {
	box := newInbox(t, inChinese)
	runner := dq.NewRunner(dq.Slice([]payment{}), dq.WithHistory(history.NewMemory()),
		dq.WithNotifier(box.router(t, notify.Route{Recovery: true})))
	suite := dq.Suite{Name: "支付", Timezone: "UTC"}
	_, _ = runner.RunAll(t.Context(), []dq.Suite{suite})
	suite.Rules, suite.Wait = []rules.Rule{rules.RowCount().Named("甲")}, &dq.Wait{Deadline: time.Second}
	_, _ = runner.RunAll(t.Context(), []dq.Suite{suite}, dq.Attempt{Due: time.Unix(1, 0)})
	require.Len(t, box.texts, 2)
	assert.Contains(t, box.texts[0], "无法检查：（未启动）\n")
	assert.Contains(t, box.texts[1], "数据迟到：1 条规则未检查\n")
	assert.Contains(t, box.texts[1], "规则集已恢复运行")
	assert.NotRegexp(t, `[A-Za-z]`, strings.ReplaceAll(box.texts[1], "UTC", ""))
}

func TestTemplatesAndForwardedMessagesGetTheLanguage(t *testing.T) {
	own := newInbox(t, inChinese, notify.WithTemplate("{{.Status}}{{range .Findings}} {{.Label}} {{.Expected}} {{.Detail}}{{end}}"))
	p := process{t, own, notify.Route{}, history.NewMemory()}
	p.payments(dq.English, 1, -1)
	assert.Equal(t, []string{"blocked 校验不通过 failed = 0 1 行中 1 行不通过（100%），要求 0 行"}, own.texts)

	english, m := newInbox(t, inEnglish), own.messages[0]
	require.NoError(t, english.Send(t.Context(), m))
	assert.Contains(t, english.texts[0], "支付 2026-01-01: BLOCKED (bad data: 1)\n\nBad data: 甲\nIn 支付, 2026-01-01\nfailed 1 of 1;")
	m.Title = "my own title"
	require.NoError(t, english.Send(t.Context(), m))
	assert.Equal(t, m.Title, english.messages[1].Title)
}

func TestChineseMessagesFitTheLimitsInBytes(t *testing.T) {
	many := make([]dq.Result, 700)
	for i := range many {
		many[i] = result(fmt.Sprint("规则", i), dq.StatusFailed)
	}
	long := result(strings.Repeat("长", 600), dq.StatusFailed)
	long.Description, long.Message = long.ID, long.ID
	forEach(t, chats, func(t *testing.T, s service) { // Each server refuses what is too large.
		srv, c := s.onLoopback(t, inChinese)
		require.NoError(t, c.Notify(t.Context(), notification(many...)))
		text := srv.posts[0].text
		assert.True(t, strings.HasSuffix(text, fmt.Sprintf("另有 %d 项未列出", len(many)-strings.Count(text, "负责人："))), text)
		require.NoError(t, c.Notify(t.Context(), notification(long)))
		assert.Contains(t, srv.posts[1].text, "长…")
		assert.NotContains(t, srv.posts[1].text, string(utf8.RuneError))
	})
}

func TestErrorsAreTranslatedWithoutTheirSecrets(t *testing.T) {
	address := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.URL.RawQuery+strings.Repeat(" 很长", 1000), http.StatusForbidden)
	}))
	for _, l := range []dq.Language{dq.Chinese, dq.English, ""} {
		c, err := notify.Slack(address, notify.WithLanguage(l))
		require.NoError(t, err)
		err = c.Send(t.Context(), notify.Message{Title: "测试"})
		assert.Equal(t, l == dq.Chinese, strings.Contains(err.Error(), "服务器返回"))
		assert.Regexp(t, `^Slack：服务器返回 403 Forbidden：key=\*\*\* 很长.{300,500}…$`, dq.Chinese.Translate(err).Error())
		assert.Regexp(t, `^Slack: the server answered 403 Forbidden: key=\*\*\* `, dq.English.Translate(err).Error())
	}
	_, err := notify.WeCom("机器人", inChinese)
	assert.EqualError(t, err, "企业微信：地址必须是以 https:// 或 http:// 开头且带主机名的 URL")
	_, err = notify.Func(func(context.Context, notify.Message, string) error { return nil }, notify.WithLanguage("tlh"))
	assert.ErrorContains(t, err, `the language "tlh" is not known`)
}
