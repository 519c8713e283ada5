//! Declarations of parameters, variables and arrays.

use super::annotations::Notes;
use super::{Parser, Token};
use crate::diagnostic::{Location, Result, quoted};
use crate::int_set::IntSet;
use crate::program::{DeclaredVariable, IndexSet, NamedValue, is_made_up};
use crate::value::{Array, Base, Type, Value};

/// An array may leave its variables unlisted, so a few bytes could ask for any amount of memory.
const MOST_UNLISTED_VARIABLES: usize = 1_000_000;

/// The type of a single value, or of an array's items.
#[derive(Debug)]
struct ItemType {
    declared: Type,
    domain: Option<IntSet>,
}

/// All of a declaration that comes before its value.
#[derive(Debug)]
struct DeclarationHead<'a> {
    name: &'a str,
    at: Location,
    declared: Type,
    /// An array's number of items.
    length: Option<u64>,
    domain: Option<IntSet>,
    /// Whether there is a domain, with no infinite end.
    is_bounded: bool,
    notes: Notes,
}

impl<'a> Parser<'a> {
    pub(super) fn declaration(&mut self) -> Result<()> {
        let Some(declaration) = self.declaration_head()? else { return self.skip() };
        let DeclarationHead { name, at, declared, .. } = declaration;

        let value = if self.eat(Token::Symbol(b'='))? {
            self.assigned_value(&declaration)?
        } else if self.token != Token::Symbol(b';') {
            return Err(self.expected("`;`"));
        } else if declared.is_variable {
            self.new_variables(&declaration)?
        } else {
            return Err(at.says(format!("the parameter {} has no value", quoted(name))));
        };

        let earlier = self.symbols.insert(name, value);
        if earlier.is_some() {
            return Err(at.says(format!("{} is declared twice", quoted(name))));
        }
        self.record_name(declaration, value)
    }

    /// `None` for a parameter that only an unknown annotation can use.
    fn declaration_head(&mut self) -> Result<Option<DeclarationHead<'a>>> {
        let is_array = self.eat(Token::Word("array"))?;
        let length = if is_array { Some(self.array_length()?) } else { None };

        self.has_met_infinity = false;
        let Some(ItemType { declared, domain }) = self.item_type(length == Some(0))? else {
            return Ok(None);
        };
        let is_bounded = domain.is_some() && !self.has_met_infinity;
        let declared = Type { is_array, ..declared };
        self.expect(Token::Symbol(b':'))?;

        let at = self.at;
        let name = self.word("a name")?;
        if matches!(name, "true" | "false") {
            return Err(at.says(format!("`{name}` cannot be a name")));
        }
        let notes = self.notes()?;
        Ok(Some(DeclarationHead { name, at, declared, length, domain, is_bounded, notes }))
    }

    /// Reads `[1..n] of`, and returns `n`.
    fn array_length(&mut self) -> Result<u64> {
        self.expect(Token::Symbol(b'['))?;
        let at = self.at;
        let first = self.integer()?;
        self.expect(Token::DotDot)?;
        let last = self.integer()?;
        if first != 1 {
            return Err(at.says(format!("an array's indexes must start at 1, not at {first}")));
        }
        self.expect(Token::Symbol(b']'))?;
        self.expect(Token::Word("of"))?;
        Ok(last.max(0) as u64)
    }

    /// `None` for a parameter that only an unknown annotation can use, such as a string. An array
    /// with no items may be of any type.
    fn item_type(&mut self, has_no_items: bool) -> Result<Option<ItemType>> {
        let at = self.at;
        let is_variable = self.eat(Token::Word("var"))?;
        if is_variable && has_no_items {
            while !matches!(self.token, Token::Symbol(b':' | b';') | Token::End) {
                self.advance()?;
            }
            return Ok(Some(ItemType { declared: Type::variable(Base::Int), domain: None }));
        }

        let is_set = self.eat(Token::Word("set"))?;
        if is_set && is_variable {
            return Err(at.says(
                "set variables are not supported in FlatZinc; \
                 `minizinc --solver csp` turns them into Booleans",
            ));
        }
        if is_set {
            self.expect(Token::Word("of"))?;
        }

        let (base, domain) = match self.token {
            Token::Word("float") | Token::Float(_) if is_variable => {
                return Err(at.says("float variables are not supported"));
            }
            Token::Word("int") => (Base::Int, None),
            Token::Word("bool") if !is_set => (Base::Bool, None),
            Token::Word("float") if !is_set => (Base::Float, None),
            Token::Word("bool" | "float" | "string" | "ann") if !is_variable => return Ok(None),
            Token::Int(_) | Token::Word("-infinity") | Token::Symbol(b'{') => {
                (Base::Int, Some(self.set()?))
            }
            _ => return Err(self.expected("a type")),
        };
        if domain.is_none() {
            // Passes the name of the type.
            self.advance()?;
        }

        if is_set {
            return Ok(Some(ItemType { declared: Type::fixed(Base::Set), domain: None }));
        }
        Ok(Some(ItemType { declared: Type { base, is_variable, is_array: false }, domain }))
    }

    fn assigned_value(&mut self, declaration: &DeclarationHead<'_>) -> Result<Value> {
        let DeclarationHead { name, declared, length, ref domain, is_bounded, .. } = *declaration;
        let at = self.at;
        let value = self.expression()?;
        if !declared.accepts(value) {
            let name = quoted(name);
            let found = value.type_of();
            return Err(at.says(format!("{name} is declared as {declared}, but is given {found}")));
        }
        if let Some(length) = length
            && length != value.length() as u64
        {
            let name = quoted(name);
            let found = value.length();
            return Err(at.says(format!("{name} is declared with {length} items, but has {found}")));
        }

        match (domain, value) {
            (None, _) => {}
            (Some(domain), Value::Array(array)) => {
                for position in array.range() {
                    self.restrict(self.program.items[position], domain, is_bounded);
                }
            }
            (Some(domain), _) => self.restrict(value, domain, is_bounded),
        }
        Ok(value)
    }

    /// Holds a variable or a literal to the domain of a name that it is given.
    fn restrict(&mut self, value: Value, domain: &IntSet, is_bounded: bool) {
        match value.variable() {
            Some(index) => {
                let variable = &mut self.program.variables[index];
                variable.domain = variable.domain.intersection(domain);
                variable.is_bounded |= is_bounded;
            }
            None => self.program.is_contradictory |= !domain.contains(value.number()),
        }
    }

    /// Makes the variable, or the array of variables, of a declaration that has no value.
    fn new_variables(&mut self, declaration: &DeclarationHead<'_>) -> Result<Value> {
        let DeclarationHead { name, at, declared, length, ref domain, is_bounded, ref notes } =
            *declaration;
        let is_bool = declared.base == Base::Bool;
        let domain = if is_bool { Some(IntSet::Range(0, 1)) } else { domain.clone() };
        let name_start = self.program.names.len() as u32;
        self.program.names.push_str(name);
        let variable = DeclaredVariable {
            name: name_start..self.program.names.len() as u32,
            at,
            is_bounded: is_bounded || is_bool,
            domain: domain.unwrap_or(IntSet::EVERYTHING),
            is_bool,
            is_auxiliary: notes.is_auxiliary,
        };

        let first = self.program.variables.len() as u32;
        let value_at = if is_bool { Value::BoolVar } else { Value::IntVar };
        let Some(length) = length else {
            self.program.variables.push(variable);
            return Ok(value_at(first));
        };

        if length > (MOST_UNLISTED_VARIABLES - self.unlisted_variables) as u64 {
            return Err(at.says(format!(
                "{} is too large with {length} items: arrays that do not list their variables \
                 may have {MOST_UNLISTED_VARIABLES} in all",
                quoted(name)
            )));
        }
        self.unlisted_variables += length as usize;

        let start = self.program.items.len() as u32;
        let length = length as u32;
        self.program.variables.extend(std::iter::repeat_n(variable, length as usize));
        self.program.items.extend((first..first + length).map(value_at));
        Ok(Value::Array(Array { start, length, base: declared.base, has_variables: true }))
    }

    /// Adds the name to the outputs or the aliases, if it belongs to either.
    fn record_name(&mut self, declaration: DeclarationHead<'_>, value: Value) -> Result<()> {
        let DeclarationHead { name, at, declared, length, notes, .. } = declaration;
        if let Some(dimensions) = notes.output {
            if let Some(problem) = output_problem(declared, length, &dimensions) {
                return Err(at.says(format!("{} {problem}", quoted(name))));
            }
            self.program.outputs.push(NamedValue { name: name.into(), value, dimensions });
            return Ok(());
        }

        let is_own_name =
            value.variable().is_some_and(|variable| self.program.variables[variable].at == at);
        if value.type_of().is_variable && !is_own_name && !is_made_up(name) {
            let dimensions = match length {
                Some(length) => vec![IndexSet { first: 1, last: length as i64 }],
                None => Vec::new(),
            };
            self.program.aliases.push(NamedValue { name: name.into(), value, dimensions });
        }
        Ok(())
    }
}

/// Why a declaration cannot be printed with these index sets, as the rest of a sentence about it.
fn output_problem(declared: Type, length: Option<u64>, dimensions: &[IndexSet]) -> Option<String> {
    if declared.base == Base::Float && length != Some(0) {
        return Some("is a float, which cannot be output".into());
    }

    let mut cells: u64 = 1;
    for dimension in dimensions {
        cells = cells.saturating_mul(IntSet::Range(dimension.first, dimension.last).size());
    }
    match length {
        None if dimensions.is_empty() => None,
        None => Some("is not an array, so it takes `output_var`".into()),
        Some(_) if dimensions.is_empty() => {
            Some("is an array, so it takes `output_array([...])`".into())
        }
        Some(length) if length != cells => {
            Some(format!("has {length} items, but its `output_array` has room for {cells}"))
        }
        Some(_) => None,
    }
}
