package dev.redisrecipes.spring;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.ResourceHolderSynchronization;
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

  /** Remembers a change for as long as this thread's transaction lasts, if there is one. */
  static void noteChange(Object changed) {
    if (!isActive()) {
      return;
    }
    Changes changes = (Changes) TransactionSynchronizationManager.getResource(Changes.class);
    if (changes == null) {
      changes = new Changes();
      TransactionSynchronizationManager.bindResource(Changes.class, changes);
      TransactionSynchronizationManager.registerSynchronization(
          new ResourceHolderSynchronization<>(changes, Changes.class) {
            /** Callbacks after the commit may read before the evictions have been repeated. */
            @Override
            protected boolean shouldReleaseBeforeCompletion() {
              return false;
            }
          });
    }
    changes.noted.add(changed);
  }

  static boolean hasChanged(Object changed) {
    return TransactionSynchronizationManager.getResource(Changes.class) instanceof Changes changes
        && changes.noted.contains(changed);
  }

  private static final class Changes extends ResourceHolderSupport {
    final Set<Object> noted = new HashSet<>();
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
