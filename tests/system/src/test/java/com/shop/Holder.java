package com.shop;

/** So that a field and a constructor are inherited. */
class Holder {
    long total;

    Holder(long total) {
        this.total = total;
    }
}
