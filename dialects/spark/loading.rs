//! Temporary views, and Parquet tables that are built under other names.

use sql_check::Result;
use sql_check::plugin::{
    Candidate, Key, Loading, Quoting, Scratch, ScratchType, ScratchUsage, Sql, Staging, TableName,
    Target, sql,
};

use super::quoting::dynamic;
use super::{Spark, csv, naming};

/// Spark has no temporary tables. A cached view is worked out once, and kept by the executors.
pub fn cached(name: &Sql, query: &Sql) -> Sql {
    sql!(
        "CREATE OR REPLACE TEMPORARY VIEW {name} AS\n{query};\nCACHE TABLE {name};",
        name,
        query
    )
}

impl Loading for Spark {
    // A view cannot be added to, so each batch of rows is a view of its own. This is batch 0.
    fn create_staging(&self, staging: &Staging<'_>) -> Sql {
        let columns = staging.columns.iter();
        sql!(
            "
            DECLARE OR REPLACE VARIABLE {name}_batches INT DEFAULT 0;
            CREATE OR REPLACE TEMPORARY VIEW {name}_0 AS
            SELECT
                {columns}
            LIMIT 0;",
            name = staging.name,
            columns = Sql::list(columns.map(|column| sql!("'' AS {column}", column))),
        )
    }

    fn insert_rows(&self, staging: &Staging<'_>, rows: &Sql) -> Sql {
        sql!(
            "
            SET VAR {name}_batches = {name}_batches + 1;
            CREATE OR REPLACE TEMPORARY VIEW IDENTIFIER('{name}_' || {name}_batches) AS VALUES
            {rows};",
            name = staging.name,
            rows,
        )
    }

    fn gather_inserts(&self, staging: &Staging<'_>) -> Sql {
        let name = &staging.name;
        let batches = Sql::splice(
            &sql!(
                "SELECT * FROM {name}_0 UNION ALL SELECT * FROM {name}_1",
                name
            ),
            &sql!("{name}_query", name),
        );
        let create = sql!(
            "CREATE OR REPLACE TEMPORARY VIEW {name} AS {batches}",
            name,
            batches
        );
        sql!(
            "
            -- Makes one view of all the batches of rows.
            DECLARE OR REPLACE VARIABLE {name}_query STRING;
            SET VAR {name}_query = 'SELECT * FROM {name}_'
                || array_join(sequence(0, {name}_batches), ' UNION ALL SELECT * FROM {name}_');
            EXECUTE IMMEDIATE {create};",
            name,
            create = dynamic(create),
        )
    }

    fn stage_file(&self, staging: &Staging<'_>) -> Result<Sql> {
        Ok(csv::stage(staging))
    }

    fn add_key(&self, _candidate: &Candidate<'_>) -> Key {
        Key::Impossible("a Parquet table cannot have one.")
    }

    fn create_scratch(&self, scratch: Scratch) -> Sql {
        let Scratch {
            name,
            columns,
            query,
            usage,
        } = scratch;
        if usage != ScratchUsage::Reported {
            return cached(&name, &query);
        }
        // A cached view keeps the plans of all that it was made from, and a variable only its rows.
        let fields = columns.iter().map(|(name, kind)| match kind {
            ScratchType::Integer => sql!("{name} bigint", name),
            ScratchType::Hash | ScratchType::Text => sql!("{name} string", name),
        });
        sql!(
            "
            DECLARE OR REPLACE VARIABLE {name}_rows array<struct<{fields}>>;
            SET VAR {name}_rows = (SELECT collect_list(struct(*)) FROM (
                {query}
            ) AS found);
            CREATE OR REPLACE TEMPORARY VIEW {name} AS SELECT inline({name}_rows);",
            name,
            fields = Sql::commas(fields),
            query,
        )
    }

    fn drop_scratch(&self, name: &Sql) -> Sql {
        sql!("DROP VIEW {name};", name)
    }

    fn stop_if_exists(&self, table: TableName<'_>, message: &Sql) -> Sql {
        naming::stop_unless_marked(table, message)
    }

    fn candidate_name(&self, target: &Target<'_>) -> Sql {
        let schema = target.name.schema.map(|schema| {
            let schema = sql!("{schema}.", schema = self.name(schema));
            self.text(schema.as_str())
        });
        let own = sql!("sql_check_run || '{number}'", number = target.number);
        sql!(
            "IDENTIFIER({name})",
            name = Sql::join(schema.into_iter().chain([own]), " || ")
        )
    }

    // The schema's default collation would change how the table compares text.
    fn build(&self, candidate: &Candidate<'_>) -> Sql {
        sql!(
            "{create} USING parquet DEFAULT COLLATION UTF8_BINARY;\nINSERT INTO {name}\n{rows};",
            create = candidate.create_table(),
            name = candidate.name,
            rows = candidate.rows,
        )
    }

    fn publish(&self, candidates: &[Candidate<'_>], proven: &Sql, message: &Sql) -> Sql {
        naming::publish(candidates, proven, message)
    }
}
