-- include: core/outbox
return add_step(KEYS[1], ARGV)
