//! Kernels as text.
//!
//! ```text
//! sum  = term { "+" term }
//! term = number "*" term | "(" sum ")" | name [ "(" number { "," number } ")" ]
//! ```

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::{Kernel, KernelError};

/// Bounds the parser's recursion.
const DEEPEST: usize = 32;

const KERNELS: &str = "linear, rbf(length), laplacian(length), matern(length, smoothness), \
                       polynomial(degree, offset), circular or identity";

/// The shortest text that reads back as the same number.
struct Number(f64);

impl Display for Number {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        if self.0 == 0.0 || (1e-4..1e9).contains(&self.0.abs()) {
            write!(formatter, "{}", self.0)
        } else {
            write!(formatter, "{:e}", self.0)
        }
    }
}

impl Display for Kernel {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let operand = |kernel: &Self| match kernel {
            Self::Sum(_) => format!("({kernel})"),
            _ => kernel.to_string(),
        };
        formatter.pad(&match *self {
            Self::Linear => "linear".into(),
            Self::Gaussian { length_scale } => format!("rbf({})", Number(length_scale)),
            Self::Laplacian { length_scale } => format!("laplacian({})", Number(length_scale)),
            Self::Matern { length_scale, smoothness } => {
                format!("matern({},{smoothness})", Number(length_scale))
            }
            Self::Polynomial { degree, offset } => {
                format!("polynomial({degree},{})", Number(offset))
            }
            Self::Circular => "circular".into(),
            Self::Identity => "identity".into(),
            Self::Sum(ref kernels) => kernels.iter().map(operand).collect::<Vec<_>>().join("+"),
            Self::Scaled { factor, ref kernel } => {
                format!("{}*{}", Number(factor), operand(kernel))
            }
            Self::Precomputed(_) => "precomputed".into(),
            Self::Custom(_) => "custom".into(),
        })
    }
}

/// Omitted parameters are: length scale 1, smoothness 2.5, degree 2, offset 1.
impl FromStr for Kernel {
    type Err = KernelError;

    fn from_str(text: &str) -> Result<Self, KernelError> {
        let mut parser = Parser { text, rest: text.trim_start() };
        let kernel = parser.sum(0)?;
        if !parser.rest.is_empty() {
            return Err(parser.expected("`+` or the end"));
        }
        kernel.validate()?;
        Ok(kernel)
    }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn expected(self, expected: &'static str) -> KernelError {
        let position = self.text[..self.text.len() - self.rest.len()].chars().count();
        KernelError::Syntax { text: self.text.into(), position, expected }
    }

    fn accept(&mut self, symbol: char) -> bool {
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn require(&mut self, symbol: char, name: &'static str) -> Result<(), KernelError> {
        if self.accept(symbol) { Ok(()) } else { Err(self.expected(name)) }
    }

    /// The longest run of characters that `belongs`, given the one before, accepts.
    fn take(&mut self, belongs: impl Fn(char, char) -> bool) -> &'a str {
        let mut previous = ' ';
        let end = self.rest.find(|next| !belongs(std::mem::replace(&mut previous, next), next));
        let (token, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        token
    }

    fn number(&mut self) -> Result<f64, KernelError> {
        let start = *self;
        let token = self.take(|previous, next| {
            matches!((previous, next), (_, '0'..='9' | '.' | '-' | 'e' | 'E') | ('e' | 'E', '+'))
        });
        token.parse().map_err(|_| start.expected("a number"))
    }

    fn sum(&mut self, depth: usize) -> Result<Kernel, KernelError> {
        let mut terms = vec![self.term(depth)?];
        while self.accept('+') {
            terms.push(self.term(depth)?);
        }
        Ok(if terms.len() == 1 { terms.remove(0) } else { Kernel::Sum(terms) })
    }

    fn term(&mut self, depth: usize) -> Result<Kernel, KernelError> {
        if depth > DEEPEST {
            return Err(self.expected("less nesting"));
        }
        if self.accept('(') {
            let kernel = self.sum(depth + 1)?;
            self.require(')', "`)`")?;
            return Ok(kernel);
        }
        if self.rest.starts_with(|first| matches!(first, '0'..='9' | '.' | '-')) {
            let factor = self.number()?;
            self.require('*', "`*`")?;
            return Ok(self.term(depth + 1)?.scaled(factor));
        }
        self.named()
    }

    fn named(&mut self) -> Result<Kernel, KernelError> {
        let start = *self;
        let name = self.take(|_, next| next.is_alphabetic()).to_lowercase();
        let mut arguments = Vec::new();
        if self.accept('(') {
            arguments.push(self.number()?);
            while self.accept(',') {
                arguments.push(self.number()?);
            }
            self.require(')', "`)`")?;
        }
        let argument = |index: usize, default| arguments.get(index).copied().unwrap_or(default);
        let length_scale = argument(0, 1.0);
        Ok(match (name.as_str(), arguments.len()) {
            ("linear", 0) => Kernel::Linear,
            ("circular", 0) => Kernel::Circular,
            ("identity", 0) => Kernel::Identity,
            ("rbf" | "gaussian", 0..=1) => Kernel::Gaussian { length_scale },
            ("laplacian", 0..=1) => Kernel::Laplacian { length_scale },
            ("matern" | "matérn", 0..=2) => {
                Kernel::Matern { length_scale, smoothness: argument(1, 2.5) }
            }
            ("polynomial" | "poly", 0..=2) => {
                let degree = argument(0, 2.0);
                if f64::from(degree as u32) != degree {
                    return Err(start.expected("a whole, positive degree"));
                }
                Kernel::Polynomial { degree: degree as u32, offset: argument(1, 1.0) }
            }
            _ => return Err(start.expected(KERNELS)),
        })
    }
}
