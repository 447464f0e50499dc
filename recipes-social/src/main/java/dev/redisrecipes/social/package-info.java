/** Users, timelines, chat, voting, likes and raffles. */
@NullMarked
package dev.redisrecipes.social;

import org.jspecify.annotations.NullMarked;
