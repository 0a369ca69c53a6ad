//! A shot in words: what fell, what followed, and to whom.

use super::men::{QUEEN, men_of};
use super::rules::{Foul, Laws, Ruling, Standing};
use super::scene::SIDES;
use super::shot::Report;
use crate::Player;
use crate::reason::listed;

pub fn of_shot(laws: &Laws, mut standing: Standing, report: &Report) -> Vec<String> {
    let shooter = laws.player_at(standing.edge);
    let men = [shooter, shooter.other()].map(|owner| (owner, (report.fallen & men_of(owner)).len()));
    let fallen = men.into_iter().filter(|&(_, count)| count > 0).map(|(owner, count)| coloured(count, owner));
    let fallen = listed(fallen.chain(report.fallen.contains(QUEEN).then(|| "the queen".into())));
    let mut news = vec![format!("{} pocketed {}.", name(shooter), if fallen.is_empty() { "nothing" } else { &fallen })];
    laws.judge_aloud(&mut standing, report, |ruling| news.push(words(ruling, shooter)));
    news
}

fn words(ruling: Ruling, shooter: Player) -> String {
    let side = name(shooter);
    let come_back =
        |men| format!("{} {} to the centre", coloured(men, shooter), if men == 1 { "returns" } else { "return" });
    match ruling {
        Ruling::Foul(foul) => format!("Foul by {side}: {}.", cause(foul)),
        Ruling::QueenCovered => format!("The queen is covered, and is {side}'s."),
        Ruling::QueenNotCovered { men: 0 } => "The queen was not covered, so she returns to the centre.".into(),
        Ruling::QueenNotCovered { men } => {
            format!("The queen was not covered, so she returns, and with her {}.", come_back(men))
        }
        Ruling::Penalty { men: 0 } => format!("{side} has no man down to give back, and owes one."),
        Ruling::Penalty { men } => format!("For that, {}.", come_back(men)),
        Ruling::DebtPaid { men } => format!("To pay what {side} owed, {}.", come_back(men)),
        Ruling::QueenToCover => format!("{side} must cover her, by pocketing a man with the next shot."),
        Ruling::QueenReturns => "The queen returns to the centre.".into(),
        Ruling::ShootsAgain => format!("{side} shoots again."),
        Ruling::BoardWon { winner, points, forfeited } => {
            let loser = name(winner.other());
            let sources = [format!("{loser}'s men on the board"), "the queen".into(), format!("what {loser} owed")];
            let parts = points.into_iter().zip(sources).filter(|&(points, _)| points > 0);
            let parts = listed(parts.map(|(points, source)| format!("{points} for {source}")));
            let scored =
                if parts.is_empty() { "nothing".into() } else { format!("{}: {parts}", points.iter().sum::<u16>()) };
            let owed = if forfeited > 0 {
                format!(" {loser} scores {forfeited} for what {} owed.", name(winner))
            } else {
                String::new()
            };
            format!("{} wins the board, and scores {scored}.{owed}", name(winner))
        }
    }
}

fn cause(foul: Foul) -> &'static str {
    match foul {
        Foul::StrikerFell => "the striker fell",
        Foul::EnemyManFell => "an enemy man fell, and stays down",
        Foul::TouchedOutside => "the striker went straight to a man outside the square",
        Foul::StayedInStrip => "the striker did not leave the strip",
    }
}

fn name(player: Player) -> &'static str {
    SIDES[player.index()].name
}

fn coloured(count: usize, owner: Player) -> String {
    let colour = name(owner).to_lowercase();
    if count == 1 { format!("a {colour} man") } else { format!("{count} {colour} men") }
}
