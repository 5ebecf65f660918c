package notify

// These give the external tests what a router sees of a channel.
var (
	SendWithPending     = (*Channel).send
	ErrChannelTemporary = errTemporary
	ErrChannelPartial   = errPartial
)

func ChannelResolves(c *Channel) bool { return c.resolves }
