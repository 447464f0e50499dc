/** Java records kept as hashes, and short lists of recent items. */
@NullMarked
package dev.redisrecipes.records;

import org.jspecify.annotations.NullMarked;
