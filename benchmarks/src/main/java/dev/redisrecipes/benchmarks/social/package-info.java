/** Timelines, chat and the other social recipes, beside the textbook and bare commands. */
@NullMarked
package dev.redisrecipes.benchmarks.social;

import org.jspecify.annotations.NullMarked;
