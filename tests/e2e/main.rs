//! Runs the real binary between fake platforms, a scripted model and an MCP server, on loopback.

#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::string_slice)]

#[macro_use]
mod support;

mod admission;
mod agents;
mod approvals;
mod attachments;
mod audit;
mod cards;
mod chaos;
mod check;
mod commands;
mod compaction;
mod connection;
mod console;
mod context;
mod crashes;
mod crowds;
mod damage;
mod deciders;
mod delegation;
mod delivery;
mod discord;
mod disk;
mod downtime;
mod edits;
mod erasure;
mod fakes;
mod files;
mod formats;
mod grants;
mod hard_checks;
mod identity;
mod identity_check;
mod import;
mod inspection;
mod jobs;
mod knowledge;
mod lifecycle;
mod limits;
mod mcp;
mod mcp_remote;
mod memory;
mod migration;
mod model_failure;
mod models;
mod network;
mod outages;
mod policy;
mod providers;
mod reload;
mod rendering;
mod replay;
mod rules;
mod search;
mod sessions;
mod set_up;
mod shell;
mod skill_drafts;
mod skills;
mod standing;
mod streaming;
mod telegram;
mod threads;
mod try_room;
mod upgrade;
mod voices;
mod web;
