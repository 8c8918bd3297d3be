package com.shop.orders

import dev.ringmark.system.support.Program
import java.lang.ref.WeakReference
import java.util.concurrent.Executors
import kotlin.coroutines.Continuation
import kotlin.coroutines.EmptyCoroutineContext
import kotlin.coroutines.resume
import kotlin.coroutines.startCoroutine
import kotlin.coroutines.suspendCoroutine
import kotlinx.coroutines.*

val other = Executors.newSingleThreadExecutor { Thread(it, "other").apply { isDaemon = true } }.asCoroutineDispatcher()

/** The shapes that the compiler gives a suspend function. */
open class Orders {
    suspend fun immediate(id: Int): Int = id

    suspend fun often(id: Int): Int {
        repeat(3) { withContext(other) { yield() } }
        return last(id) + 1
    }

    fun last(id: Int): Int = id

    /** Has no state machine. */
    suspend fun tail(id: Int): Int = often(id)

    suspend fun sleeping(ms: Long) = delay(ms)

    open suspend fun overridable(id: Int): String {
        yield()
        return "order $id"
    }

    suspend fun recursive(depth: Int): Int {
        yield()
        return if (depth == 0) 0 else recursive(depth - 1) + 1
    }

    suspend fun failing(id: Int): Int {
        yield()
        error("no order $id")
    }

    suspend fun cancelled(id: Int) {
        awaitCancellation()
    }

    /** Resumes on the thread that wakes it. */
    suspend fun moving(id: Int): Int = suspendCoroutine<Int> { next -> other.executor.execute { next.resume(id) } } + 1

    suspend fun forgotten(id: Int): Int = suspendCoroutine<Int> { abandoned = WeakReference(it.context[CoroutineName]) } + 1

    suspend fun held(id: Int): Int = suspendCoroutine<Int> { waiting.add(it) } + id
}

var abandoned = WeakReference<Any?>(null)
val waiting = mutableListOf<Continuation<Int>>()

interface Prices {
    suspend fun of(id: Int): Int
}

class Catalog : Prices {
    override suspend fun of(id: Int): Int {
        yield()
        return 2 * id
    }
}

class Offloading(private val prices: Prices) : Prices {
    override suspend fun of(id: Int): Int {
        yield()
        return withContext(other) { prices.of(id) }
    }
}

/** Loads the probed classes only once coroutines are running. */
object Calls {
    suspend fun make() = coroutineScope {
        val orders = Orders()
        val results = mutableListOf<Any>(orders.immediate(1), orders.often(2), orders.tail(3))
        orders.sleeping(20)
        results.add(orders.overridable(4))
        results.add(orders.recursive(2))
        results.add(runCatching { orders.failing(5) }.isFailure)
        launch(start = CoroutineStart.UNDISPATCHED) { orders.cancelled(6) }.cancelAndJoin()
        results.add(Offloading(Offloading(Catalog())).of(7))
        Program.report("results", results)

        val many = (1000 until 1200).map { async(Dispatchers.Default) { orders.moving(it) } }
        Program.report("sum", many.awaitAll().sum())

        forget(orders)
        for (attempt in 1..20) {
            if (abandoned.get() != null) System.gc()
        }
        Program.report("collected", abandoned.get() == null)

        // As Java code may do, with one continuation for all its calls.
        val shared = Continuation<Int>(EmptyCoroutineContext) {}
        val held = Orders::class.java.getMethod("held", Int::class.java, Continuation::class.java)
        repeat(2) { held.invoke(orders, it, shared) }
        waiting.forEach { it.resume(0) }
    }

    private fun forget(orders: Orders) {
        suspend { orders.forgotten(8) }.startCoroutine(Continuation(CoroutineName("forgotten")) {})
    }
}

fun main() {
    runBlocking {
        yield()
        Calls.make()
    }
}
