import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.StringJoiner;

/** Prints a line for each thing that it asks of DatabaseMetaData. The arguments are a URL, a user and a password. */
public final class Metadata {
    private static void show(String title, ResultSet rows, String... columns) throws SQLException {
        StringJoiner line = new StringJoiner(" ", title + ": ", "");
        while (rows.next()) {
            StringJoiner row = new StringJoiner("/");
            for (String column : columns) {
                row.add(rows.getString(column));
            }
            line.add(row.toString());
        }
        System.out.println(line);
    }

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection(arguments[0], arguments[1], arguments[2])) {
            DatabaseMetaData meta = connection.getMetaData();
            show("schemas", meta.getSchemas(), "TABLE_SCHEM");
            show("tables", meta.getTables(null, "public", "%", new String[] {"TABLE", "VIEW"}), "TABLE_NAME");
            show("columns", meta.getColumns(null, "public", "orders", "%i%"), "COLUMN_NAME", "TYPE_NAME", "COLUMN_SIZE");
            show("key", meta.getPrimaryKeys(null, "public", "orders"), "COLUMN_NAME", "PK_NAME");
            show("references", meta.getImportedKeys(null, "public", "orders"), "FKCOLUMN_NAME", "PKTABLE_NAME");
            show("indexes", meta.getIndexInfo(null, "public", "orders", false, true), "COLUMN_NAME", "ASC_OR_DESC");
            show("arguments", meta.getFunctionColumns(null, "public", "with_tax", "%"), "COLUMN_NAME");
            System.out.println("types: " + meta.getTypeInfo().next());
            System.out.println("keywords: " + meta.getSQLKeywords().contains("ilike"));
        }
    }
}
