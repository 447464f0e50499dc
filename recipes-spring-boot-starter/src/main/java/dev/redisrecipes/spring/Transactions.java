package dev.redisrecipes.spring;

import java.util.ArrayList;
import java.util.List;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Ties work to the outcome of this thread's transaction. */
final class Transactions {
  private Transactions() {}

  static boolean isActive() {
    return TransactionSynchronizationManager.isSynchronizationActive()
        && TransactionSynchronizationManager.isActualTransactionActive();
  }

  /** Runs the work at once if there is no transaction. */
  static void afterCommit(Runnable work) {
    if (isActive()) {
      TransactionSynchronizationManager.registerSynchronization(new Outcome(work, () -> {}));
    } else {
      work.run();
    }
  }

  /** Runs the work if there is a transaction, when it ends in any way. */
  static void afterEnd(Runnable work) {
    if (isActive()) {
      TransactionSynchronizationManager.registerSynchronization(new Outcome(work, work));
    }
  }

  /** Runs the work if there is a transaction that may write, and it does not commit. */
  static void afterRollback(Runnable work) {
    if (isActive() && !TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
      TransactionSynchronizationManager.registerSynchronization(new Outcome(() -> {}, work));
    }
  }

  private static final class Outcome implements TransactionSynchronization {
    private final Runnable onCommit;
    private final Runnable onRollback;
    private final List<Object> laterSavepoints = new ArrayList<>(0);
    private boolean undone;
    private boolean ended;

    Outcome(Runnable onCommit, Runnable onRollback) {
      this.onCommit = onCommit;
      this.onRollback = onRollback;
    }

    @Override
    public void savepoint(Object savepoint) {
      laterSavepoints.add(savepoint);
    }

    @Override
    public void savepointRollback(Object savepoint) {
      undone |= !laterSavepoints.contains(savepoint);
    }

    /** A failure here reaches the caller of the commit. */
    @Override
    public void afterCommit() {
      end(true);
    }

    /**
     * Spring skips {@code afterCommit} for work that was registered in it, or follows a failure.
     */
    @Override
    public void afterCompletion(int status) {
      end(status == STATUS_COMMITTED);
    }

    private void end(boolean committed) {
      if (!ended) {
        ended = true;
        (committed && !undone ? onCommit : onRollback).run();
      }
    }
  }
}
