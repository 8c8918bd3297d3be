package com.shop;

import com.zaxxer.hikari.HikariDataSource;
import dev.ringmark.system.support.Program;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Uses H2 behind HikariCP. It prepares no statement before the pauses that its arguments name. */
public final class Ledger {
    private Ledger() {}

    public static void main(String[] args) throws IOException, SQLException {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl("jdbc:h2:mem:ledger");
            pool.setMaximumPoolSize(1);
            try (Connection connection = pool.getConnection();
                    Statement plain = connection.createStatement()) {
                plain.execute("create table entries (id int primary key)");
                for (String pause : args) {
                    Program.pause(pause);
                }
                plain.addBatch("insert into entries values (0)");
                plain.executeBatch();
                prepared(connection);
            }
        }
    }

    private static void prepared(Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("insert into entries values (?)");
                PreparedStatement count = connection.prepareStatement("select count(*) from entries")) {
            insert.setInt(1, 1);
            insert.executeUpdate();
            try {
                insert.execute();
            } catch (SQLException duplicate) {
                insert.setInt(1, 2);
            }
            insert.addBatch();
            insert.executeBatch();
            try (ResultSet rows = count.executeQuery()) {
                Program.report("entries", rows.next() ? rows.getInt(1) : -1);
            }
        }
    }
}
