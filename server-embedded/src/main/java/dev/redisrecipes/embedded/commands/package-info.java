/** The commands, a file for each family. */
@NullMarked
package dev.redisrecipes.embedded.commands;

import org.jspecify.annotations.NullMarked;
