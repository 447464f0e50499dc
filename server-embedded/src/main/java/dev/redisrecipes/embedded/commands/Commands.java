package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.engine.CommandTable;

/** Fills the command table. */
public final class Commands {
  private Commands() {}

  public static void addAll(CommandTable table) {
    ConnectionCommands.addTo(table);
    ServerCommands.addTo(table);
    ClusterCommands.addTo(table);
    KeyCommands.addTo(table);
    ScanCommands.addTo(table);
    StringCommands.addTo(table);
    BitmapCommands.addTo(table);
    BitfieldCommands.addTo(table);
    HyperLogLogCommands.addTo(table);
    HashCommands.addTo(table);
    ListCommands.addTo(table);
    SetCommands.addTo(table);
    SortedSetCommands.addTo(table);
    SortedSetRangeCommands.addTo(table);
    SortedSetAlgebraCommands.addTo(table);
    TransactionCommands.addTo(table);
    PubSubCommands.addTo(table);
    new ScriptCommands().addTo(table);
  }
}
