package dev.redisrecipes.spring;

import org.springframework.transaction.SavepointManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** Transactions on no resource, which nest by savepoints. */
@SuppressWarnings("serial")
final class MemoryTransactions extends AbstractPlatformTransactionManager
    implements SavepointManager {
  MemoryTransactions() {
    setNestedTransactionAllowed(true);
  }

  @Override
  protected Object doGetTransaction() {
    return this;
  }

  @Override
  protected boolean isExistingTransaction(Object transaction) {
    return Transactions.isActive();
  }

  @Override
  protected void doBegin(Object transaction, TransactionDefinition definition) {}

  @Override
  protected void doCommit(DefaultTransactionStatus status) {}

  @Override
  protected void doRollback(DefaultTransactionStatus status) {}

  @Override
  public Object createSavepoint() {
    return new Object();
  }

  @Override
  public void rollbackToSavepoint(Object savepoint) {}

  @Override
  public void releaseSavepoint(Object savepoint) {}
}
