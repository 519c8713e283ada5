//! Declarations of parameters, variables and arrays.

use super::annotations::Notes;
use super::{Parser, Token};
use crate::diagnostic::{Position, Result, quoted};
use crate::int_set::IntSet;
use crate::program::{Label, Variable, is_made_up};
use crate::value::{Array, Base, Type, Value};

/// An array may leave its variables unlisted, so a few bytes could ask for any amount of memory.
const MOST_UNLISTED_VARIABLES: usize = 1_000_000;

#[derive(Debug)]
struct Declaration<'a> {
    name: &'a str,
    at: Position,
    declared: Type,
    /// For an array.
    length: Option<u64>,
    domain: Option<IntSet>,
    /// It has a domain, with no infinite end.
    is_bounded: bool,
    notes: Notes,
}

impl<'a> Parser<'a> {
    pub(super) fn declaration(&mut self) -> Result<()> {
        let length = self.eat(Token::Word("array"))?.then(|| self.index_set()).transpose()?;
        self.has_met_infinity = false;
        let Some((item, domain)) = self.item_type(length == Some(0))? else { return self.skip() };
        let is_bounded = domain.is_some() && !self.has_met_infinity;
        let declared = Type { is_array: length.is_some(), ..item };
        self.expect(Token::Symbol(b':'))?;
        let (at, name) = (self.at, self.word("a name")?);
        if matches!(name, "true" | "false") {
            return Err(at.says(format!("`{name}` cannot be a name")));
        }
        let notes = self.notes()?;
        let declaration = Declaration { name, at, declared, length, domain, is_bounded, notes };

        let value = if self.eat(Token::Symbol(b'='))? {
            self.assigned_value(&declaration)?
        } else if self.token != Token::Symbol(b';') {
            return Err(self.expected("`;`"));
        } else if declared.is_variable {
            self.new_variables(&declaration)?
        } else {
            return Err(at.says(format!("the parameter {} has no value", quoted(name))));
        };
        if self.symbols.insert(name, value).is_some() {
            return Err(at.says(format!("{} is declared twice", quoted(name))));
        }
        self.file_label(declaration, value)
    }

    /// Returns the length.
    fn index_set(&mut self) -> Result<u64> {
        self.expect(Token::Symbol(b'['))?;
        let (at, first) = (self.at, self.integer()?);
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
    fn item_type(&mut self, has_no_items: bool) -> Result<Option<(Type, Option<IntSet>)>> {
        let at = self.at;
        let is_variable = self.eat(Token::Word("var"))?;
        if is_variable && has_no_items {
            while !matches!(self.token, Token::Symbol(b':' | b';') | Token::End) {
                self.advance()?;
            }
            return Ok(Some((Type::variable(Base::Int), None)));
        }
        let is_set = self.eat(Token::Word("set"))?;
        if is_set && is_variable {
            return Err(at.says(
                "set variables are not supported in FlatZinc; \
                 `minizinc --solver csp` turns them into Booleans",
            ));
        } else if is_set {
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
            self.advance()?;
        }
        let base = if is_set { Base::Set } else { base };
        Ok(Some((Type { base, is_variable, is_array: false }, domain.filter(|_| !is_set))))
    }

    fn assigned_value(&mut self, declaration: &Declaration<'_>) -> Result<Value> {
        let Declaration { name, declared, length, ref domain, is_bounded, .. } = *declaration;
        let (at, value) = (self.at, self.expression()?);
        if !declared.accepts(value) {
            let (name, found) = (quoted(name), value.type_of());
            return Err(at.says(format!("{name} is declared as {declared}, but is given {found}")));
        }
        if let Some(length) = length.filter(|&it| it != value.length() as u64) {
            let (name, found) = (quoted(name), value.length());
            return Err(at.says(format!("{name} is declared with {length} items, but has {found}")));
        }
        match (domain, value) {
            (None, _) => {}
            (Some(domain), Value::Array(array)) => {
                array
                    .range()
                    .for_each(|it| self.restrict(self.program.items[it], domain, is_bounded));
            }
            (Some(domain), _) => self.restrict(value, domain, is_bounded),
        }
        Ok(value)
    }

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

    fn new_variables(&mut self, declaration: &Declaration<'_>) -> Result<Value> {
        let Declaration { name, at, declared, length, ref domain, is_bounded, ref notes } =
            *declaration;
        let is_bool = declared.base == Base::Bool;
        let domain = if is_bool { Some(IntSet::Range(0, 1)) } else { domain.clone() };
        let name_start = self.program.names.len() as u32;
        self.program.names.push_str(name);
        let variable = Variable {
            name: name_start..self.program.names.len() as u32,
            at,
            is_bounded: is_bounded || is_bool,
            domain: domain.unwrap_or(IntSet::EVERYTHING),
            is_bool,
            is_auxiliary: notes.is_auxiliary,
        };
        let first = self.program.variables.len() as u32;
        let value = if is_bool { Value::BoolVar } else { Value::IntVar };
        let Some(length) = length else {
            self.program.variables.push(variable);
            return Ok(value(first));
        };
        if length > (MOST_UNLISTED_VARIABLES - self.unlisted_variables) as u64 {
            return Err(at.says(format!(
                "{} is too large with {length} items: arrays that do not list their variables \
                 may have {MOST_UNLISTED_VARIABLES} in all",
                quoted(name)
            )));
        }
        self.unlisted_variables += length as usize;
        let (start, length) = (self.program.items.len() as u32, length as u32);
        self.program.variables.extend(std::iter::repeat_n(variable, length as usize));
        self.program.items.extend((first..first + length).map(value));
        Ok(Value::Array(Array { start, length, base: declared.base, has_variables: true }))
    }

    fn file_label(&mut self, declaration: Declaration<'_>, value: Value) -> Result<()> {
        let Declaration { name, at, declared, length, notes, .. } = declaration;
        let Some(dimensions) = notes.output else {
            let is_own_name =
                value.variable().is_some_and(|it| self.program.variables[it].at == at);
            if value.type_of().is_variable && !is_own_name && !is_made_up(name) {
                let dimensions = Vec::from_iter(length.map(|it| (1, it as i64)));
                self.program.aliases.push(Label { name: name.into(), value, dimensions });
            }
            return Ok(());
        };
        let sizes = dimensions.iter().map(|&(low, high)| IntSet::Range(low, high).size());
        let cells = (!dimensions.is_empty()).then(|| sizes.fold(1, u64::saturating_mul));
        let problem = match (length, cells) {
            _ if declared.base == Base::Float && length != Some(0) => {
                "is a float, which cannot be output".into()
            }
            (Some(_), None) => "is an array, so it takes `output_array([...])`".into(),
            (None, Some(_)) => "is not an array, so it takes `output_var`".into(),
            (Some(length), Some(cells)) if length != cells => {
                format!("has {length} items, but its `output_array` has room for {cells}")
            }
            _ => {
                self.program.outputs.push(Label { name: name.into(), value, dimensions });
                return Ok(());
            }
        };
        Err(at.says(format!("{} {problem}", quoted(name))))
    }
}
