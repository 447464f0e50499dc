package dev.redisrecipes.shop;

record Product(String id, String name, long cents) {}
