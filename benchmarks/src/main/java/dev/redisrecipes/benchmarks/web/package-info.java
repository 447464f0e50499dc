/** The web recipes' calls, each beside the bare commands. */
@NullMarked
package dev.redisrecipes.benchmarks.web;

import org.jspecify.annotations.NullMarked;
