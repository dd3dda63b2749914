//! Passes a table's changes on to its partitions, and to the tables that inherit from it.

use std::collections::BTreeSet;

use sqlparser::ast::{AlterTableOperation as Alter, ObjectName, TableConstraint};

use super::catalog::Catalog;

impl Catalog<'_> {
    /// The table and all below it, each after its parents.
    pub fn family(&self, place: usize) -> Vec<usize> {
        let (mut family, mut level) = (Vec::new(), BTreeSet::from([place]));
        while !level.is_empty() {
            family.retain(|member| !level.contains(member));
            family.extend(&level);
            let ids: BTreeSet<_> = level.iter().map(|&each| self.tables[each].id).collect();
            let is_heir =
                |&each: &usize| self.tables[each].parents.iter().any(|id| ids.contains(id));
            level = (0..self.tables.len()).filter(is_heir).collect();
        }
        family
    }

    /// Follows an operation that gives a table a parent or takes one away.
    pub fn relate(&mut self, place: usize, operation: &Alter) -> Option<()> {
        let with = |name: &ObjectName| self.find(name);
        match operation {
            Alter::Inherit { parent } => self.adopt(with(parent)?, place),
            Alter::NoInherit { parent } => self.disown(with(parent)?, place),
            Alter::DetachPartitionOf { partition, .. } => self.disown(place, with(partition)?),
            Alter::AttachPartitionOf { partition, .. } => {
                let partition = with(partition)?;
                self.adopt(place, partition);
                let table = &mut self.tables[partition];
                table.is_partition = true;
                (table.fields.iter_mut()).for_each(|field| field.is_own = false);
                if !self.tables[place].key.is_empty() {
                    self.share_key(place, &self.family(partition));
                }
            }
            _ => {}
        }
        Some(())
    }

    /// The engine refuses a circle, in which `family` would never end.
    fn adopt(&mut self, parent: usize, heir: usize) {
        if !self.family(heir).contains(&parent) {
            let id = self.tables[parent].id;
            self.tables[heir].parents.push(id);
        }
    }

    fn disown(&mut self, parent: usize, heir: usize) {
        let id = self.tables[parent].id;
        self.tables[heir].parents.retain(|&each| each != id);
        self.tables[heir].is_partition = false;
        self.keep_orphans(heir);
    }

    /// Makes the columns that no parent has any longer the table's own.
    pub fn keep_orphans(&mut self, heir: usize) {
        for position in 0..self.tables[heir].fields.len() {
            let is_orphan = !self.inherits(heir, &self.tables[heir].fields[position].name);
            self.tables[heir].fields[position].is_own |= is_orphan;
        }
    }

    fn inherits(&self, heir: usize, column: &str) -> bool {
        (self.tables.iter())
            .filter(|table| self.tables[heir].parents.contains(&table.id))
            .any(|parent| parent.find(self.naming, column).is_some())
    }

    /// Gives a table's key to the partitions among `heirs`.
    pub fn share_key(&mut self, place: usize, heirs: &[usize]) {
        for &heir in heirs {
            if self.tables[heir].is_partition {
                self.tables[heir].key = self.tables[place].key.clone();
            }
        }
    }

    /// Does to an heir what has been done to its parents.
    pub fn pass_on(&mut self, heir: usize, operation: &Alter) {
        let naming = self.naming;
        let is_lost = |column: &str| {
            let table = &self.tables[heir];
            let position = table.find(naming, column);
            position.is_some_and(|at| !table.fields[at].is_own) && !self.inherits(heir, column)
        };
        match operation {
            Alter::DropColumn { column_names, .. }
                if column_names.iter().all(|name| is_lost(&naming.read(name))) => {}
            Alter::RenameColumn { .. } | Alter::AlterColumn { .. } | Alter::AddColumn { .. } => {}
            Alter::AddConstraint {
                constraint: TableConstraint::PrimaryKey(_),
                ..
            } => {}
            _ => return,
        }
        let table = &self.tables[heir];
        let (count, key) = (table.fields.len(), table.key.clone());
        let key_name = table.key_name.clone();
        self.change(heir, operation);
        let table = &mut self.tables[heir];
        // Of a new key, only its NOT NULL is inherited.
        if let Alter::AddColumn { .. } | Alter::AddConstraint { .. } = operation {
            (table.key, table.key_name) = (key, key_name);
            (table.fields[count..].iter_mut()).for_each(|field| field.is_own = false);
        }
    }
}
