/** The tour that {@code mvn -q -Pdemo package} runs. */
@NullMarked
package dev.redisrecipes.examples.demo;

import org.jspecify.annotations.NullMarked;
