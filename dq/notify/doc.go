// Package notify tells people and programs what runs found.
//
// A [Channel] is one place to send to: [Email], [Slack], [DingTalk], [Feishu], [WeCom], [Webhook],
// [HTTP], [Log] or [Func]. By itself it is a dq.Notifier that sends one [Message] for each run in
// which a rule did not pass, and remembers nothing.
//
// A [Router] decides who hears of what, and when. It keeps open incidents and unsent messages in the
// run's history, so that it can speak only of changes, announce recoveries, remind, escalate, gather
// a batch into one digest, and send later what it could not send now.
//
// Every channel sends plain text, cut to the service's size and paced to its rate. No name, value or
// database error can become a mention, markup or a mail header, and no error holds a secret.
package notify
