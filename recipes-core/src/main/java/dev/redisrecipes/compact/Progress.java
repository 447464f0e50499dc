package dev.redisrecipes.compact;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.UnavailableException;

/** Work in steps, whose failure may say that nothing was applied only until a step has written. */
final class Progress {
  private boolean hasWritten;

  void wrote() {
    hasWritten = true;
  }

  void run(Runnable steps) {
    try {
      steps.run();
    } catch (UnavailableException e) {
      throw hasWritten
          ? new OutcomeUnknownException("Only a part of the work is done. " + e.getMessage(), e)
          : e;
    }
  }
}
