// Package notify sends the results of runs to people and programs.
//
// # Messages and channels
//
// A [Finding] describes one rule that did not pass, or that has recovered. A [Message] has a title
// and a list of findings.
//
// A [Channel] is one destination for messages: [Email], [Slack], [DingTalk], [Feishu], [WeCom],
// [Teams], [PagerDuty], [Webhook], [HTTP], [Log] or [Func]. A channel is also a dq.Notifier. Used that way, it sends
// one message for each run in which a rule did not pass, and keeps no state between runs.
//
// Every channel sends plain text, within the service's size limit and rate limit. A name, a value or
// a database error cannot become a mention, markup or a mail header. Errors never contain secrets.
//
// A message is in the language of its report, unless its channel has [WithLanguage].
//
// # Routes and open alerts
//
// A [Route] selects the findings for one channel, and says when to send them. A [Router] is a
// dq.Notifier that applies a list of routes.
//
// On each route, a rule has an open alert from the first run in which the route selects it until the
// rule passes. The router stores open alerts and unsent messages in the run's history store. This lets
// it send only changes, announce recoveries, send reminders, escalate, combine the runs of a batch into
// one message (a digest), and retry later a message that it could not send.
//
// # On call
//
// [Router.OpenAlerts] lists the open alerts. [Router.Acknowledge] stops the reminders and the escalation of one,
// [Router.Dismiss] closes it as a false alarm, and a [Silence] holds findings back for a while. All of that is stored,
// so that any process can do it, and none of it changes a verdict.
package notify
