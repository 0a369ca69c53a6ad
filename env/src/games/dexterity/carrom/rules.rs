//! What follows from a shot: fouls, debts, the queen, and the end of a board.

#[cfg(test)]
mod tests;

use super::board::Edge;
use super::men::{EACH, Men, QUEEN, men_of};
use super::physics::STRIKER;
use super::shot::Report;
use crate::{Flow, Options, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Queen {
    OnBoard,
    /// She fell in the last shot, with this many of the shooter's men, and this shot must cover her.
    ToCover {
        men: u8,
    },
    Won(Player),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Foul {
    StrikerFell,
    EnemyManFell,
    TouchedOutside,
    StayedInStrip,
}

impl Foul {
    /// The gravest foul of a shot.
    pub fn of(report: &Report, shooter: Player) -> Option<Foul> {
        let fouls = [
            (report.fallen.contains(STRIKER), Foul::StrikerFell),
            (report.fallen.meets(men_of(shooter.other())), Foul::EnemyManFell),
            (report.touched_outside, Foul::TouchedOutside),
            (!report.left_strip, Foul::StayedInStrip),
        ];
        fouls.into_iter().find_map(|(made, foul)| made.then_some(foul))
    }
}

/// What the rules make of a shot, for the shooter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Foul(Foul),
    QueenCovered,
    /// She returns, with the men that fell beside her.
    QueenNotCovered {
        men: usize,
    },
    /// So many men return for the striker. With none, one is owed.
    Penalty {
        men: usize,
    },
    DebtPaid {
        men: usize,
    },
    QueenToCover,
    QueenReturns,
    ShootsAgain,
    /// The winner's points: for enemy men, the queen and what the loser owes. The loser gets what the winner owes.
    BoardWon {
        winner: Player,
        points: [u16; 3],
        forfeited: u16,
    },
}

/// How a game stands between shots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Standing {
    pub men: Men,
    pub queen: Queen,
    pub debts: [u16; 2],
    pub points: [u16; 2],
    /// Where the next shot is taken from.
    pub edge: Edge,
    /// Where this board's first shot was taken from.
    pub opener: Edge,
}

impl Standing {
    pub fn new_board(opener: Edge, points: [u16; 2]) -> Standing {
        Standing { men: Men::start(), queen: Queen::OnBoard, debts: [0; 2], points, edge: opener, opener }
    }

    pub fn pocketed(&self, player: Player) -> usize {
        EACH - self.men.left(player)
    }

    /// Points, then men pocketed: a point outweighs all nine.
    pub fn score(&self) -> [i32; 2] {
        Player::BOTH.map(|player| 10 * i32::from(self.points[player.index()]) + self.pocketed(player) as i32)
    }

    fn return_men(&mut self, player: Player, count: usize) {
        for _ in 0..count {
            self.men.return_one(player);
        }
    }

    fn return_queen(&mut self) {
        self.men.return_to_centre(QUEEN);
        self.queen = Queen::OnBoard;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Laws {
    pub queen_last: bool,
    /// The points that win a match, or 0 for a single board.
    pub target: u16,
    pub doubles: bool,
}

impl Laws {
    pub fn new(options: &Options) -> Laws {
        let queen_last = options.is("queen", "last");
        let doubles = options.flag("doubles");
        Laws { queen_last, target: options.number("points") as u16, doubles }
    }

    pub fn player_at(&self, edge: Edge) -> Player {
        Player::BOTH[usize::from(if self.doubles { edge.0 % 2 } else { edge.0 / 2 })]
    }

    pub fn next(&self, edge: Edge) -> Edge {
        Edge((edge.0 + if self.doubles { 1 } else { 2 }) % 4)
    }

    pub fn judge(&self, standing: &mut Standing, report: &Report) -> Flow {
        self.judge_aloud(standing, report, |_| {})
    }

    pub fn judge_aloud(&self, standing: &mut Standing, report: &Report, mut say: impl FnMut(Ruling)) -> Flow {
        let shooter = self.player_at(standing.edge);
        let foul = Foul::of(report, shooter);
        let own = (report.fallen & men_of(shooter)).len();
        let mut again = own > 0 && foul.is_none();
        standing.men = report.men;
        foul.into_iter().for_each(|foul| say(Ruling::Foul(foul)));

        if let Queen::ToCover { men } = standing.queen {
            standing.queen = Queen::Won(shooter);
            say(if again { Ruling::QueenCovered } else { Ruling::QueenNotCovered { men: men.into() } });
            if !again {
                standing.return_queen();
                standing.return_men(shooter, men.into());
            }
        }

        let debt = &mut standing.debts[shooter.index()];
        let returned = if foul == Some(Foul::StrikerFell) {
            let men = if own > 0 { own } else { standing.men.return_one(shooter).into() };
            *debt += u16::from(men == 0);
            say(Ruling::Penalty { men });
            own
        } else {
            let paid = own.min(usize::from(*debt));
            *debt -= paid as u16;
            if paid > 0 {
                say(Ruling::DebtPaid { men: paid });
            }
            paid
        };
        standing.return_men(shooter, returned);

        if report.fallen.contains(QUEEN) {
            if self.queen_last && standing.men.left(shooter) == 0 {
                standing.queen = Queen::Won(shooter);
            } else if !self.queen_last && foul.is_none() {
                standing.queen = Queen::ToCover { men: (own - returned) as u8 };
                again = true;
                say(Ruling::QueenToCover);
            } else {
                say(Ruling::QueenReturns);
                standing.return_queen();
                again = false;
            }
        }

        match self.winner(standing) {
            Some(winner) => self.end_board(standing, winner, say),
            None if again => {
                say(Ruling::ShootsAgain);
                Flow::SameTurn
            }
            None => {
                standing.edge = self.next(standing.edge);
                Flow::NextTurn
            }
        }
    }

    /// Who has won the board. If both finish in one shot, the shooter loses.
    pub fn winner(&self, standing: &Standing) -> Option<Player> {
        let shooter = self.player_at(standing.edge);
        [shooter.other(), shooter].into_iter().find(|&player| self.has_finished(standing, player))
    }

    fn has_finished(&self, standing: &Standing, player: Player) -> bool {
        standing.men.left(player) == 0 && (!self.queen_last || standing.queen == Queen::Won(player))
    }

    fn end_board(&self, standing: &mut Standing, winner: Player, mut say: impl FnMut(Ruling)) -> Flow {
        let shooter = self.player_at(standing.edge);
        let loser = winner.other();
        let points = [
            standing.men.left(loser) as u16,
            (standing.queen == Queen::Won(winner)).into(),
            standing.debts[loser.index()],
        ];
        let forfeited = standing.debts[winner.index()];
        standing.points[winner.index()] += points.iter().sum::<u16>();
        standing.points[loser.index()] += forfeited;
        say(Ruling::BoardWon { winner, points, forfeited });
        standing.debts = [0; 2];
        if let Some(champion) = [winner, loser].into_iter().find(|p| standing.points[p.index()] >= self.target) {
            return Flow::win(champion);
        }
        *standing = Standing::new_board(self.next(standing.opener), standing.points);
        if self.player_at(standing.edge) == shooter { Flow::SameTurn } else { Flow::NextTurn }
    }
}
