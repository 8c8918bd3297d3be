package dev.ringmark.example.shop;

record Product(int id, String name, int priceCents) {}
