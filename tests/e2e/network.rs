//! Proxies, roots of the operator's own, and a socket that does not open.

mod relays;

use tokio::net::TcpSocket;
use url::Url;

use self::relays::{LOGIN, Proxy, ROOT, tls_front};
use crate::support::*;

on_both!(each_kind_of_proxy_carries_the_platform_and_not_a_local_model);
on!([telegram] no_proxy_exempts_the_platform);
on!([telegram] a_proxy_that_cannot_be_read_is_named_and_not_gone_around);
on!([discord] the_socket_trusts_the_systems_roots_also_through_a_tunnel);
on!([discord] a_socket_that_does_not_open_says_why_in_the_log_and_in_doctor);

fn api_url(w: &World) -> String {
    let table: toml::Table = w.chat.config().parse().unwrap();
    table[w.chat.network()]["api_url"].as_str().unwrap().to_owned()
}

fn trust_the_front(w: &mut World) {
    w.install.write("root.pem", ROOT);
    w.install.env.insert("SSL_CERT_FILE".into(), w.install.path("root.pem").display().to_string());
}

async fn each_kind_of_proxy_carries_the_platform_and_not_a_local_model(mut w: World) {
    trust_the_front(&mut w);
    let kinds = [("HTTP_PROXY", "http"), ("http_proxy", "https"), ("all_proxy", "socks5h")];
    for (variable, scheme) in kinds {
        let proxy = Proxy::start().await;
        let address =
            if scheme == "https" { tls_front(&proxy.address).await } else { proxy.address.clone() };
        w.install.env.insert(variable.into(), format!("{scheme}://{LOGIN}@{address}"));
        w.start("").await;
        w.say(ANN).answered().await;
        assert!(proxy.led_to(&api_url(&w)) && !proxy.led_to(&w.model.url), "{scheme}");
        assert_eq!(proxy.openings().contains("websocket"), w.chat.network() == "discord");
        w.install.env.remove(variable);
    }
    assert_lacks(&w.install.log(), "sesame");
}

async fn no_proxy_exempts_the_platform(mut w: World) {
    let proxy = Proxy::start().await;
    w.install.env.insert("ALL_PROXY".into(), format!("{LOGIN}@{}", proxy.address));
    w.install.env.insert("no_proxy".into(), "127.0.0.0/8".into());
    w.start("").await;
    w.say(ANN).answered().await;
    assert!(!proxy.led_to(&api_url(&w)));
}

async fn a_proxy_that_cannot_be_read_is_named_and_not_gone_around(mut w: World) {
    w.install.env.insert("http_proxy".into(), format!("sock5://{LOGIN}@127.0.0.1"));
    w.configure("");
    let ended = w.install.run(&["run", "--config", Install::CONFIG], "").await;
    assert_has(&ended.output, "http_proxy does not name a proxy");
    assert_lacks(&ended.output, "sesame");
    assert!(w.chat.ledger().lock().calls.is_empty());
}

async fn the_socket_trusts_the_systems_roots_also_through_a_tunnel(mut w: World) {
    trust_the_front(&mut w);
    let front = tls_front(Url::parse(&api_url(&w)).unwrap().authority()).await;
    let proxy = Proxy::start().await;
    w.install.env.insert("HTTPS_PROXY".into(), format!("http://{LOGIN}@{}", proxy.address));
    w.start(&format!("discord.api_url = '{}?gateway=wss://{front}'", api_url(&w))).await;
    w.say(ANN).answered().await;
    assert!(proxy.led_to(&format!("wss://{front}")));
}

async fn a_socket_that_does_not_open_says_why_in_the_log_and_in_doctor(w: World) {
    // It is bound and does not listen, so it refuses every connection.
    let held = TcpSocket::new_v4().unwrap();
    held.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let gateway = format!("ws://{}", held.local_addr().unwrap());
    w.configure(&format!("discord.api_url = '{}?gateway={gateway}'", api_url(&w)));

    let doctor = w.install.run(&["doctor"], "").await;
    assert_eq!(doctor.code, Some(1));
    assert_has(&doctor.output, &format!("cannot open {gateway}"));
    assert_has(&doctor.output, "refused");

    w.install.start();
    w.until("the cause", || w.install.log().contains("refused").then_some(())).await;
    assert_has(&w.install.log(), "cannot open Discord's gateway");
}
