//! Literals, names and arrays.

use super::{Parser, Token};
use crate::diagnostic::{Position, Result, quoted};
use crate::int_set::IntSet;
use crate::value::{Array, Base, Type, Value};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Value> {
        if self.eat(Token::Symbol(b'['))? { self.array() } else { self.basic_expression() }
    }

    /// Anything but an array literal.
    pub(super) fn basic_expression(&mut self) -> Result<Value> {
        let at = self.at;
        match self.token {
            Token::Word(name) => self.advance().and_then(|()| self.named(name, at)),
            Token::Int(number) => {
                self.advance()?;
                if !self.eat(Token::DotDot)? {
                    return Ok(Value::Int(number));
                }
                let range = IntSet::Range(number, self.integer()?);
                Ok(self.keep_set(range))
            }
            Token::Float(number) => {
                self.advance()?;
                if self.token == Token::DotDot {
                    return Err(at.says("sets of floats are not supported"));
                }
                Ok(Value::Float(number))
            }
            Token::Symbol(b'{') => self.set().map(|set| self.keep_set(set)),
            _ => Err(self.expected("a value")),
        }
    }

    /// `1..5` or `{1, 3, 5}`.
    pub(super) fn set(&mut self) -> Result<IntSet> {
        if self.eat(Token::Symbol(b'{'))? {
            let mut values = Vec::new();
            self.list(b'}', |this| this.integer().map(|it| values.push(it)))?;
            return Ok(IntSet::of(values));
        }
        let low = self.integer()?;
        self.expect(Token::DotDot)?;
        Ok(IntSet::Range(low, self.integer()?))
    }

    fn keep_set(&mut self, set: IntSet) -> Value {
        self.program.sets.push(set);
        Value::Set(self.program.sets.len() as u32 - 1)
    }

    pub(super) fn look_up(&self, name: &str, at: Position) -> Result<Value> {
        let unknown = || at.says(format!("unknown identifier {}", quoted(name)));
        match name {
            "true" => Ok(Value::Bool(true)),
            "false" => Ok(Value::Bool(false)),
            _ => self.symbols.get(name).copied().ok_or_else(unknown),
        }
    }

    /// What a name that has just been passed stands for, with its subscript if it has one.
    pub(super) fn named(&mut self, name: &str, at: Position) -> Result<Value> {
        if self.token == Token::End {
            return Err(self.expected("the rest of the item"));
        }
        let value = self.look_up(name, at)?;
        if !self.eat(Token::Symbol(b'['))? {
            return Ok(value);
        }
        let Value::Array(array) = value else {
            return Err(at.says(format!("{} is not an array", quoted(name))));
        };
        let (at, index) = (self.at, self.integer()?);
        if !(1..=array.length.into()).contains(&index) {
            let (name, length) = (quoted(name), array.length);
            return Err(at.says(format!("the index {index} is outside 1..{length} of {name}")));
        }
        self.expect(Token::Symbol(b']'))?;
        Ok(self.program.items[array.start as usize + index as usize - 1])
    }

    /// The opening bracket has been passed.
    fn array(&mut self) -> Result<Value> {
        let start = self.program.items.len() as u32;
        let mut array = Array { start, length: 0, base: Base::Int, has_variables: false };
        self.list(b']', |this| {
            let at = this.at;
            let is_nested = this.token == Token::Symbol(b'[');
            let item = if is_nested { Value::Array(array) } else { this.basic_expression()? };
            let found = item.type_of();
            array.base = match (array.base, found.base) {
                _ if found.is_array => return Err(at.says("an array cannot hold an array")),
                (before, base) if array.length == 0 || before == base => base,
                (Base::Int, Base::Float) | (Base::Float, Base::Int) => Base::Float,
                (before, _) => {
                    let before = Type::fixed(before);
                    return Err(at.says(format!("this array mixes {before} with {found}")));
                }
            };
            array.has_variables |= found.is_variable;
            array.length += 1;
            this.program.items.push(item);
            Ok(())
        })?;
        Ok(Value::Array(array))
    }
}
