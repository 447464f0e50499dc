package dev.redisrecipes.internal;

import org.jspecify.annotations.Nullable;

/** Why a try did not get through, as a clause for a message. */
record Problem(String text, @Nullable Throwable cause) {}
